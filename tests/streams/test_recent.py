import pytest
import reactivex
from hypothesis import given
from hypothesis import strategies as st
from support.timeline import END, Timeline

from reactor.streams import merge_recent, recent

BOOM = ValueError("boom")


def windows(items, size, **options):
    seen = []
    reactivex.from_iterable(items).pipe(recent(size, **options)).subscribe(seen.append)
    return seen


@given(st.lists(st.integers(0, 3)), st.integers(1, 5))
def test_each_window_is_the_last_items(items, size):
    expected = [tuple(items[: n + 1][-size:]) for n in range(len(items))]
    assert windows(items, size) == expected


def test_an_item_with_a_known_key_takes_the_earlier_ones_place():
    seen = windows(["a1", "b1", "a2", "c1"], 2, key=lambda item: item[0])
    assert seen[2:] == [("a2", "b1"), ("b1", "c1")]


def test_a_retraction_removes_its_key_and_is_never_kept():
    options = {"key": lambda item: item[0], "retracts": lambda item: item.endswith("-")}
    assert windows(["a", "b", "a-", "z-"], 2, **options) == [("a",), ("a", "b"), ("b",), ("b",)]


def test_expendable_items_leave_first_but_the_newest_stays():
    seen = windows("AbcDEf", 3, expendable=str.islower)
    assert ["".join(window) for window in seen[2:]] == ["Abc", "AcD", "ADE", "DEf"]


def test_subscriptions_share_no_window():
    observable, seen = reactivex.of(1).pipe(recent(5)), []
    observable.subscribe(seen.append)
    observable.subscribe(seen.append)
    assert seen == [(1,), (1,)]


@pytest.mark.parametrize("ending", [END, BOOM])
def test_the_end_passes_through(ending):
    time = Timeline()
    source = time.source((1, "a"), (2, ending))
    assert time.record(source.pipe(recent(2))) == [(1, ("a",)), (2, ending)]


@pytest.mark.parametrize("operator", [recent, merge_recent])
def test_bad_arguments_are_named(operator):
    with pytest.raises(ValueError, match="size"):
        operator(0)
    with pytest.raises(ValueError, match="retracts needs key"):
        operator(1, retracts=bool)


def test_a_merged_window_outlives_a_failed_source(caplog):
    time = Timeline()
    first = time.source((1, "a"), (5, "c"), (6, END))
    second = time.source((1, "b"), (2, BOOM))
    tabs = time.source((1, first), (2, second), (3, END))
    assert time.record(tabs.pipe(merge_recent(2))) == [
        (2, ("a",)),
        (3, ("a", "b")),
        (6, ("b", "c")),
        (7, END),
    ]
    assert "boom" in caplog.text


def test_disposing_a_merged_window_leaves_every_source():
    time = Timeline()
    tabs = time.source((1, time.source(name="tab")), name="tabs")
    time.record(tabs.pipe(merge_recent(2)), dispose_at=4)
    assert time.disposals == {"tab": 4, "tabs": 4}
