"""The cost of one event in adaptive_debounce, beside reactivex's throttle_with_mapper.

Run: python tests/benchmarks/operators.py
"""

import time

import reactivex
from reactivex import operators as ops

from reactor.streams import Delayer, adaptive_debounce
from reactor.testing import VirtualScheduler

EVENTS = 20_000
ROUNDS = 7


def constant(_):
    return lambda: 0.5


def full_delayer(scheduler):
    delayer = Delayer(scheduler)
    for _ in range(5):
        delayer.accept()
        delayer.reject()
    return delayer


def throttle_with_mapper(delay):
    return ops.throttle_with_mapper(lambda _: reactivex.timer(delay()))


def microseconds_per_event(operator, make_delay):
    """Bursts of ten keys, each followed by a pause in which one is emitted."""
    scheduler, keys, seen = VirtualScheduler(), reactivex.Subject(), []
    keys.pipe(operator(make_delay(scheduler))).subscribe(seen.append, scheduler=scheduler)
    start = time.process_time()
    for key in range(EVENTS):
        keys.on_next(key)
        if key % 10 == 9:
            scheduler.advance(3)
    elapsed = time.process_time() - start
    assert seen == list(range(9, EVENTS, 10))
    return elapsed / EVENTS * 1e6


if __name__ == "__main__":
    for make_delay in (constant, full_delayer):
        for operator in (adaptive_debounce, throttle_with_mapper):
            best = min(microseconds_per_event(operator, make_delay) for _ in range(ROUNDS))
            print(f"{make_delay.__name__:13} {operator.__name__:21} {best:5.1f} µs per event")
