"""Who is waiting for the pipeline: askers want one answer, and listeners every suggestion."""

from collections.abc import Callable

from reactivex import abc
from reactivex.disposable import Disposable

from reactor.nes.suggestion import Suggestion
from reactor.runtime.broadcast import Broadcast

Asker = abc.ObserverBase[Suggestion | None]


class Audience:
    def __init__(self, on_deserted: Callable[[], None]) -> None:
        self._on_deserted = on_deserted
        self._askers: list[Asker] = []
        self._listeners = Broadcast[Suggestion]()

    @property
    def is_asking(self) -> bool:
        return bool(self._askers)

    @property
    def is_listening(self) -> bool:
        return self._listeners.has_subscribers

    def add_asker(self, asker: Asker) -> abc.DisposableBase:
        def leave() -> None:
            if asker in self._askers:
                self._askers.remove(asker)
                self._notice_if_deserted()

        self._askers.append(asker)
        return Disposable(leave)

    def add_listener(self, listener: abc.ObserverBase[Suggestion]) -> abc.DisposableBase:
        def leave() -> None:
            subscription.dispose()
            self._notice_if_deserted()

        subscription = self._listeners.subscribe(listener)
        return Disposable(leave)

    def give(self, current: Callable[[], Suggestion | None]) -> None:
        """Each gets what is `current` at its turn, since the one before may have edited."""
        askers, self._askers = self._askers, []
        for asker in askers:
            reply = Broadcast[Suggestion | None]()  # contains an asker that raises
            reply.subscribe(asker)
            reply.tell(current())
            reply.stop()
        if suggestion := current():
            self._listeners.tell(suggestion)

    def dismiss(self) -> None:
        self.give(lambda: None)
        self._listeners.stop()

    def _notice_if_deserted(self) -> None:
        if not (self.is_asking or self.is_listening):
            self._on_deserted()
