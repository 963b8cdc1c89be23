"""The chat pipeline.

    put ─ window ─ store ─ deadline ─ when due ─ the session's actor:
        claim ─ sort and merge ─ refine ─ handler ─ settle ─ next deadline

The store is the truth. The chain only decides when to wake a session, so a wake that is early,
repeated or missed costs time and nothing else.
"""

import logging
from collections import Counter
from collections.abc import Awaitable, Callable
from functools import partial

import anyio
from reactivex import Observable, just, merge

from reactor.chat.attempt import Attempt, Handler
from reactor.chat.batch import Batch
from reactor.chat.errors import StoreUnavailableError
from reactor.chat.lease import Lease
from reactor.chat.message import Message
from reactor.chat.newer import Newer
from reactor.chat.stores.codec import batch_of, entry_of
from reactor.chat.stores.contract import Claim, Deadline, Receipt, Store
from reactor.chat.turns import Turns
from reactor.chat.wakes import actor_per_session, stored_deadlines, when_due
from reactor.chat.window import Timekeeper, Window
from reactor.runtime import AnyioScheduler
from reactor.runtime.broadcast import Broadcast

Refine = Callable[[Observable[Batch]], Observable[Batch]]

_log = logging.getLogger("reactor")


class Pipeline:
    def __init__(
        self, store: Store, scheduler: AnyioScheduler, window: Window, lease: float
    ) -> None:
        self._store, self._scheduler, self._lease = store, scheduler, lease
        self._window = Timekeeper(window)
        self.turns, self.newer, self.stopping = Turns(), Newer(store), anyio.Event()
        self._deadlines = Broadcast[Deadline]()
        self.messages, self.interactions = Broadcast[Message](), Broadcast[Message]()
        self.batches = Broadcast[Batch]()
        self.counts = Counter[str]()

    async def put(self, message: Message) -> bool:
        entry = entry_of(message, self._window.timing(message, anyio.current_time()))
        receipt = await self.turns.take(message.session, partial(self._store.put, entry))
        if receipt:  # A repeat gets none.
            self.wake(message.session, after=receipt.wait)
        self._report_put(message, receipt)
        return receipt is not None

    async def run(
        self, handler: Handler, refine: Refine, *, interrupt: bool, concurrency: int
    ) -> None:
        async def deliver(session: str) -> None:
            lease = Lease(self._store, session, self._lease)
            claim = await lease.claim()
            if not isinstance(claim, Claim):
                self.wake(session, after=claim)
                return
            batches = (
                just(claim.batch)
                .map(batch_of)  # Sorted and merged, with edits and deletions applied.
                .filter(lambda batch: bool(batch.messages))
            )
            attempt = Attempt(claim, self._scheduler, self.newer if interrupt else None)
            with lease.held(self._scheduler) as scope:
                await attempt.hand_over(partial(refine, batches), handler, scope)
            was_held, wait = await lease.settle(attempt.outcome, self.stopping)
            self._report_attempt(attempt, was_held)
            self.wake(session, after=wait)

        own_deadlines = self._deadlines.map(lambda deadline: [deadline])
        wakes = merge(own_deadlines, stored_deadlines(self._store)).pipe(when_due)
        async with anyio.create_task_group() as tasks:
            actors = actor_per_session(tasks, partial(self._contained, deliver), concurrency)
            with wakes.subscribe(actors, scheduler=self._scheduler):
                await self.stopping.wait()

    def wake(self, session: str, after: float | None) -> None:
        if after is not None:
            self._deadlines.tell(Deadline(session, after))

    def close(self) -> None:
        self.stopping.set()
        for stream in (self.messages, self.interactions, self.batches):
            stream.stop()

    async def _contained(self, deliver: Callable[[str], Awaitable[None]], session: str) -> None:
        try:
            if not self.stopping.is_set():
                await deliver(session)
        except StoreUnavailableError:
            pass  # The stored deadline will wake the session again.
        except Exception:
            _log.exception("a session's actor failed")

    def _report_put(self, message: Message, receipt: Receipt | None) -> None:
        self.counts["stored" if receipt else "duplicates"] += 1
        if receipt:
            self.newer.arrived(message.session)
            self.messages.tell(message)
            if receipt.was_idle and message.kind == "message":
                self.interactions.tell(message)

    def _report_attempt(self, attempt: Attempt, was_held: bool) -> None:
        kind = attempt.outcome.kind
        if kind == "release" or not was_held:
            _log.warning("the lease on batch %s was lost", attempt.claim.batch.id)
            self.counts["leases_lost"] += 1
        elif kind == "finish":
            for batch in attempt.handled:
                self.counts["delivered"] += 1
                self.batches.tell(batch)
        else:
            self.counts["interrupted"] += kind == "supersede"
            self.counts["failed"] += attempt.has_raised
            self.counts["parked"] += kind == "park"
