"""Draws any observables."""

from itertools import pairwise
from statistics import median_low
from typing import Any

from reactivex import Observable, abc

from reactor.streams.clock import seconds_now
from reactor.testing.drawing.drawing import Drawing
from reactor.testing.drawing.model import Chart, Lane, Mark, Style, shortened

_VALUE = Style("value", "dot", "blue")
_ERROR = Style("error", "cross", "red")
_COMPLETED = Style("completed", "tick", "plain")

_STEPS_IN_A_ROW = 40
_LONGEST_LABEL = 40
_LONGEST_DETAIL = 400


class Timeline(Drawing):
    """What some observables emit, one lane each. Time counts from the timeline's creation.

    Args:
        scheduler: The clock, virtual or real. Watched observables are subscribed with it.
    """

    def __init__(self, scheduler: abc.SchedulerBase) -> None:
        self._scheduler = scheduler
        self._origin = seconds_now(scheduler)
        self._lanes: list[tuple[str, list[Mark]]] = []

    def watch(self, name: str, source: Observable[Any]) -> abc.DisposableBase:
        """Subscribe to `source`, and draw what it does until the result is disposed."""
        marks: list[Mark] = []
        self._lanes.append((name, marks))

        def note(style: Style, words: str = "") -> None:
            time = round(seconds_now(self._scheduler) - self._origin, 6)
            label, detail = shortened(words, _LONGEST_LABEL), shortened(words, _LONGEST_DETAIL)
            marks.append(Mark(style, time, label=label, details=(detail,)))

        return source.subscribe(
            lambda value: note(_VALUE, repr(value)),
            lambda error: note(_ERROR, repr(error)),
            lambda: note(_COMPLETED),
            scheduler=self._scheduler,
        )

    def _chart(self) -> Chart:
        times = sorted({mark.time for _, marks in self._lanes for mark in marks})
        steps = [later - earlier for earlier, later in pairwise(times)]
        return Chart(
            title="",
            lanes=tuple(Lane(name, tuple(marks)) for name, marks in self._lanes),
            row_seconds=_STEPS_IN_A_ROW * median_low(steps or [0.25]),
        )
