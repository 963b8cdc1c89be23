import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reactivex import Subject, never

from reactor.streams import buffer_until_quiet
from reactor.testing import VirtualScheduler, check_operator


def by_letter(quiet=0.3, **options):
    return buffer_until_quiet(quiet, key=str.lower, **options)


CASES = {
    "keys do not wait for each other": ("aAb-A-----|", by_letter(), "-----x-y--|", "b", "aAA"),
    "the maximum wait": ("a-a-a-a-----|", by_letter(max_wait=0.5), "-----x---y--|", "aaa", "a"),
    "the maximum count": ("aAa----|", by_letter(max_count=2), "-x---y-|", "aA", "a"),
    "a later item shortens the wait": (
        "aA-a--------|",
        by_letter(lambda item: 0.8 if item == "a" else 0.1),
        "--x--------y|",
        "aA",
        "a",
    ),
    "completion emits what waits": ("aba|", by_letter(), "---(xy|)", "b", "aa"),
    "so does an error": ("aba#", by_letter(), "---(xy#)", "b", "aa"),
}


@pytest.mark.parametrize(("source", "operator", "result", "x", "y"), CASES.values(), ids=CASES)
def test_outcome(marbles, source, operator, result, x, y):
    marbles.expect(marbles.cold(source).pipe(operator), result, x=tuple(x), y=tuple(y))


@pytest.mark.parametrize("quiet", [0, 0.15, 100, lambda item: item / 10])
@pytest.mark.parametrize("options", [{}, {"key": abs, "max_wait": 0.2}, {"max_count": 2}])
def test_it_keeps_the_laws(quiet, options):
    check_operator(buffer_until_quiet(quiet, **options))


def test_a_failing_function_loses_no_item_and_ends_no_key(marbles, caplog):
    quiet, keys = {"a": 0.3, "A": math.nan, "b": 0.5}, {"a": 1, "A": 1, "b": 2, "c": []}
    result = marbles.cold("baAc---|").pipe(buffer_until_quiet(quiet.get, key=keys.get))
    marbles.expect(result, "--xy-z-|", x=("a", "A"), y=("c",), z=("b",))
    assert [record.exc_info[0] for record in caplog.records] == [ValueError, TypeError]


def test_a_subscriber_may_fail_or_write_back(virtual_time, caplog):
    source, seen = Subject(), []

    def take(items):
        seen.append((virtual_time.seconds, *items))
        if items == ("a",):
            source.on_next("A")
            raise RuntimeError("only this key")

    source.pipe(by_letter(1, scheduler=virtual_time)).subscribe(take)
    source.on_next("a")
    source.on_next("b")
    virtual_time.advance(5)
    assert seen == [(1, "a"), (1, "b"), (2, "A")]
    assert "only this key" in caplog.text


@given(
    st.lists(st.tuples(st.integers(0, 4), st.sampled_from("abc"), st.integers(0, 6))),
    st.integers(0, 9),
    st.integers(1, 4),
)
def test_it_agrees_with_a_plain_model(steps, max_wait, max_count):
    source, seen, expected, waiting = Subject(), [], [], {}
    with VirtualScheduler() as clock:
        source.pipe(
            buffer_until_quiet(
                lambda item: item[2],
                key=lambda item: item[1],
                max_wait=max_wait,
                max_count=max_count,
            )
        ).subscribe(lambda items: seen.append((clock.seconds, items)), scheduler=clock)
        for gap, key, quiet in steps:
            clock.advance(gap)
            source.on_next(item := (now := clock.seconds, key, quiet))
            if key in waiting and waiting[key][0] <= now:
                expected.append(waiting.pop(key))
            items = (*waiting.get(key, (0, ()))[1], item)
            due = now if len(items) == max_count else min(now + quiet, items[0][0] + max_wait)
            waiting[key] = due, items
        clock.advance(10)
        assert sorted(seen) == sorted([*expected, *waiting.values()])
        assert clock.pending == 0


@pytest.mark.parametrize(
    "options", [{"quiet": -1}, {"max_wait": math.inf}, {"max_count": 0}, {"key": "session"}]
)
def test_a_senseless_option_is_named(options):
    with pytest.raises((ValueError, TypeError), match=f"{next(iter(options))} must be"):
        buffer_until_quiet(**{"quiet": 1} | options)


def test_no_scheduler_is_an_error_rather_than_a_thread():
    with pytest.raises(ValueError, match="buffer_until_quiet needs a scheduler"):
        never().pipe(buffer_until_quiet(1)).subscribe()
