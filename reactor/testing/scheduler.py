"""Virtual time for observables and async code alike: one clock and one heap."""

import asyncio
import heapq
import itertools
import math
import threading
from collections.abc import Awaitable, Callable
from contextvars import Context
from datetime import datetime
from functools import partial
from typing import Any, Self, TypeVar, TypeVarTuple

from reactivex.abc import DisposableBase, ScheduledAction
from reactivex.scheduler.periodicscheduler import PeriodicScheduler
from reactivex.typing import AbsoluteTime, RelativeTime

from reactor.runtime.closing import CloseCallbacks
from reactor.streams.clock import require_seconds
from reactor.testing.loop import Job, VirtualLoop

T = TypeVar("T")
Args = TypeVarTuple("Args")

_RUNAWAY = 500_000
_SMALL_HEAP = 64
_DAY = 86_400.0


class _Timer(DisposableBase):
    """Work that is due and, once it has run, the further work that it returned."""

    __slots__ = ("disposed", "due", "is_async", "sequel", "work")

    def __init__(self, due: float, work: Callable[[], object], is_async: bool) -> None:
        self.due, self.is_async = due, is_async
        self.work: Callable[[], object] | None = work
        self.sequel: DisposableBase | None = None
        self.disposed = False

    def run(self) -> None:
        work, self.work = self.work, None
        sequel = work() if work else None
        if not self.is_async and isinstance(sequel, DisposableBase):
            self.sequel = sequel
            if self.disposed:
                self.dispose()

    def dispose(self) -> None:
        link: DisposableBase | None = self
        while isinstance(link, _Timer):  # The chain may be too long for recursion.
            timer, link = link, link.sequel
            timer.disposed, timer.work, timer.sequel = True, None, None
        if link is not None:
            link.dispose()


class VirtualScheduler(PeriodicScheduler):
    """A scheduler whose clock starts at 0 and moves only in `advance`, `advance_to` and `run`.

    Async code that it runs shares the clock, whether it waits with anyio or asyncio. Worker
    threads take no virtual time. Instants are microseconds, so `0.1 + 0.2` is `0.3`; within one,
    work runs in the order in which it was scheduled.

    An error in an action or a spawned task is raised by the call that moved the clock, and the
    next call goes on from there.
    """

    def __init__(self) -> None:
        self._exact = 0.0  # Async code must never wake a rounding error before its deadline.
        self._instant = 0
        self._heap: list[tuple[int, int, _Timer]] = []
        self._order = itertools.count()
        self._compact_at = _SMALL_HEAP
        self._spins = 0
        self._is_moving = False
        self._jobs: dict[Job[Any], None] = {}
        self._on_close = CloseCallbacks()
        self._loop = VirtualLoop(lambda: self._exact, partial(self._enqueue, is_async=True))

    @property
    def seconds(self) -> float:
        """The time since the start."""
        return self._instant / 1e6

    @property
    def now(self) -> datetime:
        """`seconds` after the Unix epoch."""
        return self.to_datetime(self.seconds)

    @property
    def pending(self) -> int:
        """How many scheduled actions and tasks have neither ended nor been cancelled."""
        actions = sum(bool(timer.work) and not timer.is_async for *_, timer in self._heap)
        return actions + len(self._loop.tasks)

    def advance(self, seconds: float = 0.0) -> None:
        """Move the clock on, and run all that falls due, with whatever that schedules in turn."""
        self.advance_to(self._exact + require_seconds("seconds", seconds))

    def advance_to(self, seconds: float) -> None:
        """As `advance`, to a time since the start."""
        instant = _instant_of(require_seconds("seconds", seconds))
        if instant < self._instant:
            raise ValueError(f"cannot go back from {self.seconds} s to {seconds} s")
        self._move(instant, lambda: False)
        self._instant, self._exact = instant, max(self._exact, seconds)

    def run(
        self, function: Callable[[*Args], Awaitable[T]], *args: *Args, timeout: float = _DAY
    ) -> T:
        """Await `function(*args)`, jumping over every wait, and return or raise what it does.

        Raises:
            TimeoutError: It waits for something that nothing scheduled can bring about, or for
                more than `timeout` virtual seconds. It has been cancelled.
        """
        if not callable(function):
            raise TypeError(f"run takes an async function and its arguments, not {function!r}")
        limit = _instant_of(self._exact + require_seconds("timeout", timeout))
        self._require_still()
        job = self._start(lambda: function(*args))
        self._move(limit, job.task.done)
        if not job.task.done():
            why = f"is unfinished after {timeout:g} s" if self._heap else "would wait for ever"
            name = getattr(function, "__qualname__", repr(function))
            job.dispose()
            self.advance()
            raise TimeoutError(f"{name} {why}; the virtual time is {self.seconds} s")
        self.advance()
        return job.task.result()

    def spawn(self, work: Callable[[], Awaitable[object]]) -> DisposableBase:
        """Run `work` in a task, from the next move of the clock until it ends or is disposed."""

        def report(task: asyncio.Task[object]) -> None:
            if not task.cancelled():
                task.result()

        def start(*_: object) -> DisposableBase:
            job = self._start(work)
            job.task.add_done_callback(report)
            return job

        return self.schedule(start)

    def schedule(self, action: ScheduledAction[T], state: T | None = None) -> DisposableBase:
        """Run `action` at this instant, once the clock is told to move."""
        return self._enqueue(self._exact, partial(action, self, state))

    def schedule_relative(
        self, duetime: RelativeTime, action: ScheduledAction[T], state: T | None = None
    ) -> DisposableBase:
        """Run `action` after `duetime`. As everywhere in Rx, a time in the past means now."""
        return self._enqueue(self._exact + self.to_seconds(duetime), partial(action, self, state))

    def schedule_absolute(
        self, duetime: AbsoluteTime, action: ScheduledAction[T], state: T | None = None
    ) -> DisposableBase:
        """Run `action` at `duetime`, which may be a number of seconds since the start."""
        return self._enqueue(self.to_seconds(duetime), partial(action, self, state))

    def on_close(self, callback: Callable[[], object]) -> DisposableBase:
        """Calls `callback` when `close` begins, unless the result has been disposed."""
        return self._on_close.add(callback)

    def close(self) -> None:
        """Drop every action, cancel every task and let it clean up. Leaving a `with` does this."""
        try:
            self._on_close.run()
            self._cancel_all()
        finally:
            self._on_close = CloseCallbacks()  # The clock can be used again.

    def _cancel_all(self) -> None:
        for *_, timer in tuple(self._heap):
            if not timer.is_async:
                timer.dispose()
        for job in tuple(self._jobs):
            job.dispose()
        limit = _instant_of(self._exact + _DAY)
        self._move(limit, lambda: not self._jobs)
        for stray in tuple(self._loop.tasks):
            stray.cancel()
        self._move(limit, lambda: not self._loop.tasks)
        self.advance()  # The tasks' last callbacks stop their worker threads.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _start(self, work: Callable[[], Awaitable[T]]) -> Job[T]:
        def forget(_: object) -> None:
            del self._jobs[job]
            if not self._jobs:
                _busy.discard(self)

        job = Job(self._loop, work)
        job.task.add_done_callback(forget)
        self._jobs[job] = None
        _busy.add(self)
        return job

    def _enqueue(self, due: float, work: Callable[[], object], is_async: bool = False) -> _Timer:
        if math.isnan(due):
            raise ValueError("duetime must be a number of seconds, not nan")
        timer = _Timer(max(due, self._exact), work, is_async)
        if due < math.inf:
            if len(self._heap) >= self._compact_at:
                self._drop_cancelled()
            instant = _instant_of(timer.due)
            self._spins += instant == self._instant
            heapq.heappush(self._heap, (instant, next(self._order), timer))
        return timer

    def _drop_cancelled(self) -> None:
        self._heap = [entry for entry in self._heap if entry[2].work]
        heapq.heapify(self._heap)
        self._compact_at = max(_SMALL_HEAP, 2 * len(self._heap))

    def _move(self, limit: int, is_done: Callable[[], bool]) -> None:
        self._require_still()
        self._is_moving, self._spins = True, 0
        try:
            with self._loop.running():
                while not is_done() and (timer := self._take_next(limit)):
                    timer.run()
        finally:
            self._is_moving = False

    def _take_next(self, limit: int) -> _Timer | None:
        """Move the clock to the next timer, unless that is after `limit`."""
        while self._heap and not self._heap[0][2].work:
            heapq.heappop(self._heap)
        if not self._heap or self._heap[0][0] > self._instant:
            self._loop.hear_from_threads()
            self._spins = 0
        if not self._heap or self._heap[0][0] > limit:
            return None
        if self._spins > _RUNAWAY:
            raise RuntimeError(
                f"time cannot pass {self.seconds} s: work has rescheduled itself {_RUNAWAY:,} "
                f"times without a delay. Next is {_name_of(self._heap[0][2].work)}"
            )
        self._instant, _, timer = heapq.heappop(self._heap)
        self._exact = max(self._exact, timer.due)
        return timer

    def _require_still(self) -> None:
        if self._is_moving:
            raise RuntimeError(
                "the clock is already moving: in async code, use `await anyio.sleep(seconds)`"
            )


def _instant_of(seconds: float) -> int:
    return round(seconds * 1e6)


def _name_of(work: object) -> str:
    if isinstance(work, partial):
        is_async = isinstance(getattr(work.func, "__self__", None), Context)
        work = work.args[0] if is_async else work.func
    return repr(getattr(work, "__self__", work))


_busy: set[VirtualScheduler] = set()
"""Those with unfinished tasks, which the garbage collector would unwind with no event loop."""


def _close_all() -> None:
    for scheduler in tuple(_busy):
        scheduler.close()


# Unlike atexit, this runs before Python waits for the worker threads that those tasks keep alive.
threading._register_atexit(_close_all)  # type: ignore[attr-defined]
