import pytest
import reactivex
from hypothesis import given
from hypothesis import strategies as st

from reactor.streams import merge_recent, recent
from reactor.testing import check_operator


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


@pytest.mark.parametrize("ending", "|#")
def test_the_end_passes_through(marbles, ending):
    marbles.expect(marbles.cold(f"-a{ending}").pipe(recent(2)), f"-A{ending}", A=("a",))


@pytest.mark.parametrize("operator", [recent, merge_recent])
def test_bad_arguments_are_named(operator):
    with pytest.raises(ValueError, match="size"):
        operator(0)
    with pytest.raises(ValueError, match="retracts needs key"):
        operator(1, retracts=bool)


def test_a_merged_window_outlives_a_failed_source(marbles, caplog):
    first, second = marbles.cold("-a---c|"), marbles.cold("-b#", error=ValueError("boom"))
    tabs = marbles.cold("-fs|", f=first, s=second)
    marbles.expect(tabs.pipe(merge_recent(2)), "--AB--C|", A=("a",), B=("a", "b"), C=("b", "c"))
    assert "boom" in caplog.text


def test_disposing_a_merged_window_leaves_every_source(marbles):
    tab = reactivex.Subject()
    marbles.expect(marbles.cold("-t", t=tab).pipe(merge_recent(2)), "----!")
    assert not tab.observers


def test_they_keep_the_laws():
    check_operator(recent(2))
    check_operator(
        recent(2, key=abs, retracts=lambda n: n < 0, expendable=bool), values=[1, 2, -1, 3, 4]
    )
    check_operator(merge_recent(2), values=[reactivex.timer(0.25), reactivex.interval(7.0)])
