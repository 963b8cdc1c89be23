"""Timed sources and recordings, in virtual time."""

import reactivex
from reactivex.disposable import CompositeDisposable, Disposable
from reactivex.scheduler import VirtualTimeScheduler

from reactor.streams import seconds_now

END = "|"


class Timeline:
    def __init__(self):
        self.scheduler = VirtualTimeScheduler(0.0)
        self.disposals = {}

    @property
    def now(self):
        return round(seconds_now(self.scheduler), 6)

    def source(self, *events, name=None):
        """A cold observable of `(seconds, event)`. An event is a value, an exception or `END`."""

        def subscribe(observer, _):
            def emit(_, event):
                if isinstance(event, Exception):
                    observer.on_error(event)
                elif event == END:
                    observer.on_completed()
                else:
                    observer.on_next(event)

            timers = [self.scheduler.schedule_relative(at, emit, event) for at, event in events]
            noted = Disposable(lambda: self.disposals.setdefault(name, self.now))
            return CompositeDisposable(*timers, noted)

        return reactivex.create(subscribe)

    def record(self, observable, dispose_at=None):
        """Everything that `observable` does, in the form that `source` takes."""
        events = []
        subscription = observable.subscribe(
            lambda value: events.append((self.now, value)),
            lambda error: events.append((self.now, error)),
            lambda: events.append((self.now, END)),
            scheduler=self.scheduler,
        )
        if dispose_at is not None:
            self.scheduler.schedule_relative(dispose_at, lambda *_: subscription.dispose())
        self.scheduler.advance_by(1000.0)
        return events
