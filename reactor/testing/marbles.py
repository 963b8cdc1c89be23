"""Sources and expectations, written as marble diagrams."""

import math
from itertools import zip_longest
from typing import Any

from reactivex import Observable, Subject

from reactor.testing.diagram import Event, draw, parse
from reactor.testing.recorder import Recorder, play
from reactor.testing.scheduler import VirtualScheduler

_LONGEST_WATCH = 3600.0
_MOST_SURPLUS = 20


class Marbles:
    """Makes observables from diagrams, and compares an observable with one.

    | Symbol | Meaning |
    |---|---|
    | `-` | Nothing, for one frame. |
    | `a`, `7` | That character, or the value given by a keyword of that name. One frame. |
    | `|`, `#` | Completion; an error. |
    | `(ab|)` | Several events at one instant. One frame in all. |
    | `a 250ms b` | The time from one symbol to the next, in `ms` or `s`, between spaces. |
    | `!` | In `expect`: dispose of the subscription here. |

    Other spaces mean nothing, so use them to line diagrams up.

    Attributes:
        scheduler: The clock. By default, a new one.
        frame: The seconds that one symbol takes, down to a microsecond.
    """

    def __init__(self, *, scheduler: VirtualScheduler | None = None, frame: float = 0.1) -> None:
        self.scheduler = scheduler or VirtualScheduler()
        self.frame = frame

    def cold(
        self, diagram: str, /, *, error: Exception | None = None, **values: object
    ) -> Observable[Any]:
        """An observable that plays `diagram` from the start for each subscriber."""
        events = self._parse_source(diagram, values, error)
        return Observable(lambda observer, _: play(events, observer, self.scheduler))

    def hot(
        self, diagram: str, /, *, error: Exception | None = None, **values: object
    ) -> Observable[Any]:
        """An observable that plays `diagram` once, from now, whoever is listening."""
        subject = Subject[Any]()
        play(self._parse_source(diagram, values, error), subject, self.scheduler)
        return subject

    def expect(
        self,
        observable: Observable[Any],
        diagram: str,
        /,
        *,
        error: Exception | type[Exception] | None = None,
        **values: object,
    ) -> None:
        """Subscribe now, move the clock, and fail unless exactly `diagram` happens.

        An observable that does not end is watched for an hour after the diagram's last event.
        `#` matches any error, or only one with the type, or type and arguments, of `error`.
        """
        __tracebackhide__ = True
        expected = self._parse(diagram, values, error)
        actual = self._record(observable, expected)
        for wanted, got in zip_longest(expected, actual):
            if not (wanted and got and _matches(wanted, got)):
                lanes = {"expected": expected, "actual": actual}
                picture = draw(lanes, self.frame, values, _difference(wanted, got))
                cause = next((each.value for each in actual if each.kind == "#"), None)
                raise AssertionError(
                    f"the timelines differ (one frame is {self.frame:g} s)\n{picture}"
                ) from (cause if isinstance(cause, BaseException) else None)

    def _record(self, observable: Observable[Any], expected: list[Event]) -> list[Event]:
        clock, recorder = self.scheduler, Recorder(self.scheduler)
        most = len(expected) + _MOST_SURPLUS
        subscription = observable.subscribe(recorder, scheduler=clock)
        try:
            clock.advance(expected[-1].time if expected else 0.0)
            if expected and expected[-1].kind == "!" and not recorder.has_ended:
                recorder.note("!")
            step, stop = self.frame, round(clock.seconds + _LONGEST_WATCH, 6)
            while clock.pending and clock.seconds < stop:
                if recorder.has_ended or len(recorder.events) >= most:
                    break
                clock.advance_to(min(clock.seconds + step, stop))
                step *= 2
        finally:
            subscription.dispose()
        clock.advance()
        return recorder.events[:most]

    def _parse(self, diagram: str, values: dict[str, object], error: object) -> list[Event]:
        if not 1e-6 <= self.frame < math.inf:
            raise ValueError(f"frame must be a microsecond or more, not {self.frame!r}")
        return parse(diagram, self.frame, values, error)

    def _parse_source(
        self, diagram: str, values: dict[str, object], error: Exception | None
    ) -> list[Event]:
        if "!" in diagram:
            raise ValueError(f"'!' belongs in the diagram of expect, not in a source: {diagram!r}")
        if not isinstance(error, Exception | None):
            raise TypeError(f"a source needs an exception, such as OSError('down'), not {error!r}")
        return self._parse(diagram, values, error or RuntimeError(f"the # in {diagram!r}"))


def _matches(wanted: Event, got: Event) -> bool:
    if (wanted.time, wanted.kind) != (got.time, got.kind):
        return False
    if wanted.kind != "#":
        return wanted.value is got.value or bool(wanted.value == got.value)
    if isinstance(wanted.value, Exception):
        return (type(wanted.value), wanted.value.args) == (type(got.value), got.value.args)
    return wanted.value is None or isinstance(got.value, wanted.value)


def _difference(wanted: Event | None, got: Event | None) -> tuple[float, str]:
    time = min(event.time for event in (wanted, got) if event)
    words = [event if event and event.time == time else "nothing" for event in (wanted, got)]
    return time, f"expected {words[0]}, got {words[1]}"
