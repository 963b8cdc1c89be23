import math

import pytest
import reactivex
from hypothesis import given
from hypothesis import strategies as st
from reactivex import operators as ops

from reactor.streams import race
from reactor.testing import Marbles, check_operator

BOOM = ValueError("boom")

# fmt: off
RACES = {
    "the first value wins": (["---z", "-a---b|"], {}, "-a---b|"),
    "empty and failed sources cannot win": (["-|", "--#", "---a"], {}, "---a"),
    "all lose": (["-|", "--#"], {}, "--|"),
    "nobody runs": ([], {}, "|"),
    "the winner's error is mirrored": (["-a#", ""], {}, "-a#"),
    "the deadline passes": (["-----z"], {"deadline": 0.2}, "--|"),
    "the deadline spares a winner": (["-a---b"], {"deadline": 0.2}, "-a---b"),
    "a handicap lets a later source win": (["-z", "--a"], {"handicaps": [0.3, 0]}, "--a"),
    "held values come in order when the handicap ends": (
        ["-a(b|)", ""], {"handicaps": [0.3, 0]}, "---(ab|)"),
    "a handicap counts from the start": (["----a", ""], {"handicaps": [0.3, 0]}, "----a"),
    "held values come early when the others have lost": (
        ["-a", "--|"], {"handicaps": [9, 0]}, "--a"),
    "the last one running is not held": (["--a", "-#"], {"handicaps": [9, 0]}, "--a"),
    "a source that fails while held loses": (["-z#", "-----a"], {"handicaps": [0.3, 0]}, "-----a"),
    "a handicap that ends at the deadline is in time": (
        ["-a", ""], {"handicaps": [0.3, 0], "deadline": 0.3}, "---a"),
}
# fmt: on


@pytest.mark.parametrize(("lanes", "options", "expected"), RACES.values(), ids=RACES)
def test_outcome(marbles, lanes, options, expected):
    marbles.expect(race(*map(marbles.cold, lanes), **options), expected)


@given(
    st.lists(
        st.tuples(st.integers(0, 3), st.integers(1, 4), st.integers(0, 2), st.sampled_from("|#")),
        max_size=4,
    )
)
def test_a_race_mirrors_at_most_one_source_and_ends_once(lanes):
    marbles, values, endings = Marbles(frame=1), [], []
    sources = [
        marbles.cold("-" * start + str(index) * count + ending)
        for index, (_, start, count, ending) in enumerate(lanes)
    ]
    race(*sources, handicaps=[lane[0] for lane in lanes]).subscribe(
        values.append,
        lambda _: endings.append("#"),
        lambda: endings.append("|"),
        scheduler=marbles.scheduler,
    )
    marbles.scheduler.advance(10)
    if values:
        _, _, count, ending = lanes[int(values[0])]
        assert (values, endings) == ([values[0]] * count, [ending])
    else:
        assert endings == ["|"]
        assert not any(count and ending == "|" for _, _, count, ending in lanes)


def disposal_times(marbles, lanes, expected, **options):
    times = {}

    def source(lane):
        noted = ops.finally_action(lambda: times.update({lane: marbles.scheduler.seconds}))
        return marbles.cold(lane).pipe(noted)

    marbles.expect(race(*map(source, lanes), **options), expected)
    return [times[lane] for lane in lanes]


def test_losers_are_disposed_at_the_win_and_the_winner_with_the_result(marbles):
    assert disposal_times(marbles, ["-", "--a"], "--a----!") == [0.2, 0.7]


def test_the_deadline_disposes_everyone(marbles):
    assert disposal_times(marbles, ["-", "---a"], "--|", deadline=0.2) == [0.2, 0.2]


def test_failures_are_reported_with_their_index(marbles):
    failures = []
    sources = marbles.cold("--a"), marbles.cold("-#", error=BOOM)
    marbles.expect(race(*sources, on_failure=lambda *failure: failures.append(failure)), "--a")
    assert failures == [(1, BOOM)]


def test_a_reporter_that_raises_fails_the_race(marbles):
    result = race(marbles.cold("-#"), on_failure=lambda *_: 1 / 0)
    marbles.expect(result, "-#", error=ZeroDivisionError)


@pytest.mark.parametrize("options", [{}, {"handicaps": [0.25, 0.5]}, {"deadline": 0.05}])
def test_it_keeps_the_laws(options):
    check_operator(lambda source: race(source.skip(2), source, **options))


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


def test_at_the_deadline_a_held_answer_wins(virtual_time):
    seen = []
    sources = reactivex.never(), reactivex.just("held")
    race(*sources, handicaps=[0, 2], deadline=1).subscribe(seen.append, scheduler=virtual_time)
    virtual_time.advance(1)
    assert seen == ["held"]
