import math

import pytest
import reactivex
from support.timeline import END, Timeline

from reactor.streams import Delayer, adaptive_debounce

BOOM = ValueError("boom")


def debounced(events, delays, **options):
    time = Timeline()
    operator = adaptive_debounce(iter(delays).__next__)
    return time.record(time.source(*events).pipe(operator), **options)


def test_each_item_asks_for_its_own_delay():
    events = [(1, "a"), (2, "b"), (10, None), (20, END)]
    assert debounced(events, [3, 3, 0.25]) == [(5, "b"), (10.25, None), (20, END)]


def test_completion_emits_the_waiting_item():
    assert debounced([(1, "a"), (2, END)], [5]) == [(2, "a"), (2, END)]


def test_an_error_drops_the_waiting_item():
    assert debounced([(1, "a"), (2, BOOM)], [5]) == [(2, BOOM)]


def test_disposal_drops_the_waiting_item():
    assert debounced([(1, "a")], [5], dispose_at=2) == []


@pytest.mark.parametrize("delay", [-1, math.nan, math.inf])
def test_a_senseless_delay_is_named(delay):
    [(_, error)] = debounced([(1, "a")], [delay])
    assert str(error).startswith("delay must be")


def test_a_number_in_place_of_a_function_is_refused():
    with pytest.raises(TypeError, match="function"):
        adaptive_debounce(0.5)


def test_no_scheduler_is_an_error_rather_than_a_thread():
    with pytest.raises(ValueError, match="adaptive_debounce needs a scheduler"):
        reactivex.never().pipe(adaptive_debounce(lambda: 1)).subscribe()


def test_it_follows_a_delayer_on_its_own_scheduler():
    time, keys, seen = Timeline(), reactivex.Subject(), []
    delayer = Delayer(time.scheduler)
    operator = adaptive_debounce(delayer, scheduler=time.scheduler)
    keys.pipe(operator).subscribe(lambda _: seen.append(time.now))
    keys.on_next("a")
    time.scheduler.advance_by(1.0)
    delayer.reject()
    keys.on_next("b")
    time.scheduler.advance_by(1.0)
    assert seen == [0.5, 1.75]
