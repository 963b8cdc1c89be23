import math

import pytest
import reactivex
from hypothesis import given
from hypothesis import strategies as st
from support.timeline import END, Timeline

from reactor.streams import race

BOOM = ValueError("boom")

# fmt: off
RACES = {
    "the first value wins": (
        [[(3, "slow")], [(1, "a"), (5, "b"), (6, END)]], {}, [(1, "a"), (5, "b"), (6, END)]),
    "empty and failed sources cannot win": (
        [[(1, END)], [(2, BOOM)], [(3, "a")]], {}, [(3, "a")]),
    "all lose": ([[(1, END)], [(2, BOOM)]], {}, [(2, END)]),
    "nobody runs": ([], {}, [(0, END)]),
    "the winner's error is mirrored": ([[(1, "a"), (2, BOOM)], []], {}, [(1, "a"), (2, BOOM)]),
    "the deadline passes": ([[(5, "late")]], {"deadline": 2}, [(2, END)]),
    "the deadline spares a winner": (
        [[(1, "a"), (5, "b")]], {"deadline": 2}, [(1, "a"), (5, "b")]),
    "a handicap lets a later source win": (
        [[(1, "held")], [(2, "a")]], {"handicaps": [3, 0]}, [(2, "a")]),
    "held values come in order when the handicap ends": (
        [[(1, "a"), (2, "b"), (2.5, END)], []], {"handicaps": [3, 0]},
        [(3, "a"), (3, "b"), (3, END)]),
    "a handicap counts from the start": ([[(4, "a")], []], {"handicaps": [3, 0]}, [(4, "a")]),
    "held values come early when the others have lost": (
        [[(1, "a")], [(2, END)]], {"handicaps": [9, 0]}, [(2, "a")]),
    "the last one running is not held": (
        [[(2, "a")], [(1, BOOM)]], {"handicaps": [9, 0]}, [(2, "a")]),
    "a source that fails while held loses": (
        [[(1, "held"), (2, BOOM)], [(5, "a")]], {"handicaps": [3, 0]}, [(5, "a")]),
    "a handicap that ends at the deadline is in time": (
        [[(1, "a")], []], {"handicaps": [3, 0], "deadline": 3}, [(3, "a")]),
}
# fmt: on


@pytest.mark.parametrize(("lanes", "options", "expected"), RACES.values(), ids=RACES)
def test_outcome(lanes, options, expected):
    time = Timeline()
    assert time.record(race(*(time.source(*lane) for lane in lanes), **options)) == expected


@given(
    st.lists(
        st.tuples(
            st.integers(0, 3), st.integers(1, 4), st.integers(0, 2), st.sampled_from([END, BOOM])
        ),
        max_size=4,
    )
)
def test_a_race_mirrors_at_most_one_source_and_ends_once(lanes):
    time = Timeline()
    sources = [
        time.source(*((start + n, index) for n in range(count)), (start + count, ending))
        for index, (_, start, count, ending) in enumerate(lanes)
    ]
    *values, (_, last) = time.record(race(*sources, handicaps=[lane[0] for lane in lanes]))
    assert last in (END, BOOM)
    if values:
        winner = values[0][1]
        assert ([value for _, value in values], last) == (
            [winner] * lanes[winner][2],
            lanes[winner][3],
        )
    else:
        assert not any(count and ending == END for _, _, count, ending in lanes)


def test_losers_are_disposed_at_the_win_and_the_winner_with_the_result():
    time = Timeline()
    time.record(race(time.source(name="loser"), time.source((2, "a"), name="winner")), dispose_at=7)
    assert time.disposals == {"loser": 2, "winner": 7}


def test_the_deadline_disposes_everyone():
    time = Timeline()
    time.record(race(time.source(name="a"), time.source(name="b"), deadline=2))
    assert time.disposals == {"a": 2, "b": 2}


def test_failures_are_reported_with_their_index():
    time, failures = Timeline(), []
    sources = time.source((2, "a")), time.source((1, BOOM))
    time.record(race(*sources, on_failure=lambda *failure: failures.append(failure)))
    assert failures == [(1, BOOM)]


def test_a_reporter_that_raises_fails_the_race():
    time = Timeline()
    [(_, error)] = time.record(race(time.source((1, BOOM)), on_failure=lambda *_: 1 / 0))
    assert isinstance(error, ZeroDivisionError)


def test_an_immediate_winner_keeps_the_rest_from_starting():
    started, seen = [], []
    immediate = reactivex.create(lambda observer, _: observer.on_next("a"))
    race(immediate, reactivex.create(lambda *_: started.append(1))).subscribe(seen.append)
    assert (seen, started) == (["a"], [])


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ({"handicaps": [-1]}, r"handicaps\[0\]"),
        ({"handicaps": [1, 2]}, "2 entries for 1 sources"),
        ({"deadline": math.nan}, "deadline"),
        ({"deadline": 1}, "race needs a scheduler"),
    ],
)
def test_bad_arguments_are_named(options, name):
    with pytest.raises(ValueError, match=name):
        race(reactivex.never(), **options).subscribe()
