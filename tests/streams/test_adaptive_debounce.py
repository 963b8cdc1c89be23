import math

import pytest
import reactivex

from reactor.streams import Delayer, adaptive_debounce
from reactor.testing import check_operator

CASES = {
    "each item asks for its own delay": (
        "-ab-------c-|",
        [0.3, 0.3, 0.025],
        "-----b 525ms c 175ms |",
    ),
    "completion emits the waiting item": ("-a|", [5], "--(a|)"),
    "an error drops the waiting item": ("-a#", [5], "--#"),
    "disposal drops the waiting item": ("-a", [5], "--!"),
}


@pytest.mark.parametrize(("source", "delays", "expected"), CASES.values(), ids=CASES)
def test_outcome(marbles, source, delays, expected):
    marbles.expect(marbles.cold(source).pipe(adaptive_debounce(iter(delays).__next__)), expected)


def test_none_is_an_item(marbles):
    marbles.expect(marbles.cold("a", a=None).pipe(adaptive_debounce(lambda: 0.1)), "-a", a=None)


@pytest.mark.parametrize("delay", [0, 0.05, 0.3, 100])
def test_it_keeps_the_laws(delay):
    check_operator(adaptive_debounce(lambda: delay))


@pytest.mark.parametrize("delay", [-1, math.nan, math.inf])
def test_a_senseless_delay_is_named(marbles, delay):
    error = ValueError(f"delay must be a finite number of seconds, 0 or more, not {delay}")
    marbles.expect(marbles.cold("-a").pipe(adaptive_debounce(lambda: delay)), "-#", error=error)


def test_a_number_in_place_of_a_function_is_refused():
    with pytest.raises(TypeError, match="function"):
        adaptive_debounce(0.5)


def test_no_scheduler_is_an_error_rather_than_a_thread():
    with pytest.raises(ValueError, match="adaptive_debounce needs a scheduler"):
        reactivex.never().pipe(adaptive_debounce(lambda: 1)).subscribe()


def test_it_follows_a_delayer_on_its_own_scheduler(virtual_time):
    keys, seen, delayer = reactivex.Subject(), [], Delayer(virtual_time)
    operator = adaptive_debounce(delayer, scheduler=virtual_time)
    keys.pipe(operator).subscribe(lambda _: seen.append(virtual_time.seconds))
    keys.on_next("a")
    virtual_time.advance(1)
    delayer.reject()
    keys.on_next("b")
    virtual_time.advance(1)
    assert seen == [0.5, 1.75]
