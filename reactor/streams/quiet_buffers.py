"""Any number of quiet windows on one dict, one heap and one timer."""

import heapq
import itertools
import logging
import math
from collections.abc import Callable
from typing import Generic, TypeVar

from reactivex import Observable
from reactivex.abc import DisposableBase, SchedulerBase
from reactivex.disposable import CompositeDisposable, SerialDisposable

from reactor.streams.clock import seconds_now

K = TypeVar("K")
S = TypeVar("S")
T = TypeVar("T")

log = logging.getLogger("reactor")


class _Window(Generic[K, T]):
    __slots__ = ("alarm", "ends", "first", "items", "key", "max_wait", "quiet")

    def __init__(self, key: K) -> None:
        self.key = key
        self.items: list[T] = []
        self.quiet = self.max_wait = self.first = self.ends = 0.0
        self.alarm = math.inf  # The time of its one entry in the heap that counts.

    @property
    def due(self) -> float:
        return min(self.ends, self.first + self.max_wait) if self.items else self.ends


class QuietBuffers(DisposableBase, Generic[K, T]):
    """A key's window is open from its first item until it has been quiet.

    Its items go to `on_release` at that moment, or earlier, and then the key goes to `on_close`.
    Either may call back in. What they raise is logged, so that one key cannot stop the others.
    """

    def __init__(
        self,
        scheduler: SchedulerBase,
        on_release: Callable[[tuple[T, ...]], None],
        on_close: Callable[[K], None] = lambda key: None,
    ) -> None:
        self._scheduler, self._on_release, self._on_close = scheduler, on_release, on_close
        self._windows: dict[K, _Window[K, T]] = {}
        self._heap: list[tuple[float, int, _Window[K, T]]] = []
        self._order = itertools.count()
        self._timer, self._timer_due = SerialDisposable(), math.inf

    def __contains__(self, key: K) -> bool:
        return key in self._windows

    def count(self, key: K) -> int:
        return len(self._windows[key].items) if key in self._windows else 0

    def add(self, key: K, item: T, quiet: float, max_wait: float) -> None:
        now = seconds_now(self._scheduler)
        window = self._windows.get(key)
        if window is None:
            window = self._windows[key] = _Window(key)
        if not window.items:
            window.first = now
        window.items.append(item)
        window.quiet, window.max_wait, window.ends = quiet, max_wait, now + quiet
        self._watch(window)
        self._set_timer()

    def extend(self, key: K, seconds: float | None = None) -> None:
        """Keeps an open window open for at least some seconds, by default for its quiet time."""
        if window := self._windows.get(key):
            more = window.quiet if seconds is None else seconds
            window.ends = max(window.ends, seconds_now(self._scheduler) + more)

    def flush(self, key: K) -> None:
        """Release what waits. The window stays open."""
        if window := self._windows.get(key):
            self._release(window)

    def follow(
        self,
        source: Observable[S],
        on_next: Callable[[S], None],
        on_error: Callable[[Exception], None],
        on_completed: Callable[[], None],
        scheduler: SchedulerBase | None,
    ) -> DisposableBase:
        """Subscribe, release all that waits before either ending, and stop upon disposal."""

        def end(error: Exception | None = None) -> None:
            for window in sorted(self._windows.values(), key=lambda window: window.due):
                self._release(window)
            on_completed() if error is None else on_error(error)

        return CompositeDisposable(source.subscribe(on_next, end, end, scheduler=scheduler), self)

    def dispose(self) -> None:
        self._timer.dispose()
        self._windows.clear()
        self._heap.clear()

    def _watch(self, window: _Window[K, T]) -> None:
        # A deadline that moves later, as most do, costs nothing until the old one comes up.
        if (due := window.due) < window.alarm:
            window.alarm = due
            heapq.heappush(self._heap, (due, next(self._order), window))

    def _set_timer(self) -> None:
        if self._heap and self._heap[0][0] < self._timer_due:
            self._timer_due = self._heap[0][0]
            delay = max(0.0, self._timer_due - seconds_now(self._scheduler))
            self._timer.disposable = self._scheduler.schedule_relative(delay, self._wake)

    def _wake(self, *_: object) -> None:
        now = max(seconds_now(self._scheduler), self._timer_due)  # The clock may round down.
        for window in self._take_due(now):
            if window.due <= now:
                self._release(window)
            if window.items or window.ends > now:
                self._watch(window)
            elif self._windows.pop(window.key, None):
                window.alarm = math.inf
                contained(self._on_close, window.key)
        self._timer_due = math.inf
        self._set_timer()

    def _take_due(self, now: float) -> list[_Window[K, T]]:
        due = []
        while self._heap and self._heap[0][0] <= now:
            alarm, _, window = heapq.heappop(self._heap)
            if alarm == window.alarm:
                window.alarm = math.inf
                due.append(window)
        return due

    def _release(self, window: _Window[K, T]) -> None:
        if items := tuple(window.items):
            window.items.clear()
            contained(self._on_release, items)


def contained(callback: Callable[[T], None], value: T) -> None:
    try:
        callback(value)
    except Exception:
        log.exception("a subscriber to a quiet window failed")
