"""Records when a source is subscribed to, and when each subscription ends."""

from collections.abc import Callable
from typing import Any

from reactivex import Subject
from reactivex.abc import DisposableBase, ObserverBase, SchedulerBase
from reactivex.disposable import CompositeDisposable, Disposable

from reactor.testing.diagram import Event, Kind
from reactor.testing.scheduler import VirtualScheduler


class SubscriptionLog:
    """Keeps a `^` and perhaps a `!` for each subscription, with the seconds since it was made."""

    def __init__(self, scheduler: VirtualScheduler, is_paused: Callable[[], bool]) -> None:
        self.lanes: list[list[Event]] = []
        self._scheduler, self._start, self._is_paused = scheduler, scheduler.seconds, is_paused

    def track(self, subscription: DisposableBase) -> DisposableBase:
        lane: list[Event] = []
        self.lanes.append(lane)
        self._note(lane, "^")
        return CompositeDisposable(subscription, Disposable(lambda: self._note(lane, "!")))

    def _note(self, lane: list[Event], kind: Kind) -> None:
        if not self._is_paused():
            lane.append(Event(round(self._scheduler.seconds - self._start, 6), kind))


class LoggedSubject(Subject[Any]):
    """A subject that records its subscriptions."""

    def __init__(self, log: SubscriptionLog) -> None:
        super().__init__()
        self._log = log

    def _subscribe_core(
        self, observer: ObserverBase[Any], scheduler: SchedulerBase | None = None
    ) -> DisposableBase:
        return self._log.track(super()._subscribe_core(observer, scheduler))
