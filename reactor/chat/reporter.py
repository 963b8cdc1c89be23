"""Turns what an inbox does into its streams and its counts."""

import logging
from collections import Counter
from collections.abc import Callable

from reactor.chat.attempt import Attempt
from reactor.chat.batch import Batch
from reactor.chat.events import Cancelled, Failed, Finished, Released, SessionEvent, Started
from reactor.chat.message import Message
from reactor.chat.reports import Parked
from reactor.chat.stores.contract import Receipt, Sealed
from reactor.runtime.broadcast import Broadcast

_log = logging.getLogger("reactor")


class Reporter:
    def __init__(self, merged: Callable[[Sealed], Batch]) -> None:
        self._merged = merged
        self.messages, self.interactions = Broadcast[Message](), Broadcast[Message]()
        self.batches, self.events = Broadcast[Batch](), Broadcast[SessionEvent]()
        self.counts = Counter[str]()

    def stored(self, message: Message, receipt: Receipt | None) -> None:
        self.counts["stored" if receipt else "duplicates"] += 1
        if receipt:
            self.messages.tell(message)
            if self.events.has_subscribers:
                self.events.tell(message)
            if receipt.was_idle and message.kind == "message":
                self.interactions.tell(message)

    def started(self, attempt: Attempt) -> None:
        self._tell(attempt.stored, lambda batch: Started(batch, attempt.turn.attempt))

    def cancelled(self, stored: Sealed) -> None:
        self._tell(stored, Cancelled)

    def settled(self, attempt: Attempt, *, was_held: bool) -> None:
        stored, error, kind = attempt.stored, attempt.error, attempt.outcome.kind
        if attempt.is_cancelled:
            return
        if kind == "release" or not was_held:
            _log.warning("the lease on batch %s was lost", stored.id)
            self.counts["leases_lost"] += 1
            self._tell(stored, Released)
        elif kind == "finish":
            for batch in attempt.batches:
                self.counts["delivered"] += 1
                self.batches.tell(batch)
            self._tell(stored, Finished)
        elif kind == "supersede" or (kind == "postpone" and not error):
            self.counts["interrupted"] += 1
            self._tell(stored, Released)
        else:
            if error:
                self.counts["failed"] += 1
                self._tell(stored, lambda batch: Failed(batch, attempt.turn.attempt, error))
            if kind == "park":
                self.counts["parked"] += 1
                self._tell(stored, lambda batch: Parked(batch, attempt.outcome.note))

    def close(self) -> None:
        for stream in (self.messages, self.interactions, self.batches, self.events):
            stream.stop()

    def _tell(self, stored: Sealed, event: Callable[[Batch], SessionEvent]) -> None:
        if self.events.has_subscribers:
            self.events.tell(event(self._merged(stored)))
