"""Sources and expectations, written as marble diagrams."""

import math
from itertools import zip_longest
from typing import Any

from reactivex import Observable

from reactor.testing.diagram import Event, draw, parse
from reactor.testing.recorder import Recorder, play
from reactor.testing.scheduler import VirtualScheduler
from reactor.testing.subscriptions import LoggedSubject, SubscriptionLog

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
    | `^`, `!` | A subscription, and its end. `expect` subscribes and disposes there. |

    Other spaces mean nothing, so use them to line diagrams up.

    Attributes:
        scheduler: The clock. By default, a new one.
        frame: The seconds that one symbol takes, down to a microsecond.
    """

    def __init__(self, *, scheduler: VirtualScheduler | None = None, frame: float = 0.1) -> None:
        self.scheduler = scheduler or VirtualScheduler()
        self.frame = frame
        self._logs: dict[Observable[Any], SubscriptionLog] = {}
        self._is_cleaning_up = False

    def cold(
        self, diagram: str, /, *, error: Exception | None = None, **values: object
    ) -> Observable[Any]:
        """An observable that plays `diagram` from the start for each subscriber."""
        events, log = self._parse_source(diagram, values, error), self._new_log()
        source = Observable[Any](lambda to, _: log.track(play(events, to, self.scheduler)))
        self._logs[source] = log
        return source

    def hot(
        self, diagram: str, /, *, error: Exception | None = None, **values: object
    ) -> Observable[Any]:
        """An observable that plays `diagram` once, from now, whoever is listening."""
        events, log = self._parse_source(diagram, values, error), self._new_log()
        subject = LoggedSubject(log)
        self._logs[subject] = log
        play(events, subject, self.scheduler)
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
        """Subscribes now or at `^`, moves the clock, and fails unless exactly `diagram` happens.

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

    def expect_subscriptions(self, source: Observable[Any], /, *diagrams: str) -> None:
        """Fails unless `source` has had one subscription for each diagram, such as `-^--!`.

        Call it after `expect`: it does not move the clock. Times count from when `cold` or `hot`
        made the source. A subscription that was still open when `expect` gave up has no `!`.
        """
        __tracebackhide__ = True
        if source not in self._logs:
            raise ValueError("the source must come straight from cold or hot of these marbles")
        expected = [self._parse_subscription(diagram) for diagram in diagrams]
        actual = self._logs[source].lanes
        if expected == actual:
            return
        lanes = {
            f"{name} {number}": lane
            for number, pair in enumerate(zip_longest(expected, actual), 1)
            for name, lane in zip(("expected", "actual"), pair, strict=True)
            if lane is not None
        }
        raise AssertionError(
            f"the subscriptions differ: expected {len(expected)}, got {len(actual)} "
            f"(one frame is {self.frame:g} s)\n{draw(lanes, self.frame, {})}"
        )

    def _new_log(self) -> SubscriptionLog:
        return SubscriptionLog(self.scheduler, lambda: self._is_cleaning_up)

    def _record(self, observable: Observable[Any], expected: list[Event]) -> list[Event]:
        clock, recorder = self.scheduler, Recorder(self.scheduler)
        most = len(expected) + _MOST_SURPLUS
        start = 0.0
        if expected and expected[0].kind == "^":
            clock.advance(start := expected[0].time)
            recorder.note("^")
        subscription = observable.subscribe(recorder, scheduler=clock)
        try:
            clock.advance(expected[-1].time - start if expected else 0.0)
            if expected and expected[-1].kind == "!" and not recorder.has_ended:
                recorder.note("!")
            step, stop = self.frame, round(clock.seconds + _LONGEST_WATCH, 6)
            while clock.pending and clock.seconds < stop:
                if recorder.has_ended or len(recorder.events) >= most:
                    break
                clock.advance_to(min(clock.seconds + step, stop))
                step *= 2
        finally:
            # Unless the diagram asked for it, this disposal comes at no meaningful time.
            self._is_cleaning_up = not recorder.has_ended
            try:
                subscription.dispose()
            finally:
                self._is_cleaning_up = False
        clock.advance()
        return recorder.events[:most]

    def _parse(self, diagram: str, values: dict[str, object], error: object) -> list[Event]:
        if not 1e-6 <= self.frame < math.inf:
            raise ValueError(f"frame must be a microsecond or more, not {self.frame!r}")
        return parse(diagram, self.frame, values, error)

    def _parse_subscription(self, diagram: str) -> list[Event]:
        events = self._parse(diagram, {}, None)
        if [event.kind for event in events] not in (["^"], ["^", "!"]):
            raise ValueError(f"a subscription is one '^' and at most one '!', not {diagram!r}")
        return events

    def _parse_source(
        self, diagram: str, values: dict[str, object], error: Exception | None
    ) -> list[Event]:
        if mark := next((each for each in "^!" if each in diagram), None):
            raise ValueError(
                f"{mark!r} belongs in the diagram of expect, not in a source: {diagram!r}"
            )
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
