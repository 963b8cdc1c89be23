"""From the store to the handler.

    deadlines ─ when due ─ the session's actor: claim ─ sort and merge ─ refine ─ handler ─ settle

The store is the truth. The chain only decides when to wake a session, so a wake that is early,
repeated or missed costs time and nothing else.
"""

import inspect
import logging
import math
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

import anyio
from reactivex import Observable, just, merge
from reactivex.abc import SchedulerBase

from reactor.chat.batch import Batch
from reactor.chat.errors import StoreUnavailableError
from reactor.chat.lease import Lease
from reactor.chat.newer import Newer
from reactor.chat.retries import outcome_of
from reactor.chat.stores.codec import batch_of, new_id
from reactor.chat.stores.contract import Claim, Deadline, Outcome, Store
from reactor.chat.wakes import actor_per_session, when_due
from reactor.runtime import Actor, Stream, from_async

Handler = Callable[[Batch], Awaitable[object]]
Refine = Callable[[Observable[Batch]], Observable[Batch]]

_log = logging.getLogger("reactor")

_POLL_EVERY = 1.0


@dataclass(frozen=True)
class Delivery:
    store: Store
    scheduler: SchedulerBase
    lease: float
    handler: Handler
    refine: Refine
    interrupt: bool
    deadlines: Actor[Deadline]
    newer: Newer
    stopping: anyio.Event
    delivered: Actor[Batch]
    counts: Counter[str]

    async def run(self) -> None:
        wakes = merge(self.deadlines, from_async(self._stored_deadlines)).pipe(when_due)
        async with anyio.create_task_group() as actors:
            with wakes.subscribe(actor_per_session(actors, self._act), scheduler=self.scheduler):
                await self.stopping.wait()

    async def _act(self, session: str) -> None:
        if self.stopping.is_set():
            return
        with suppress(StoreUnavailableError):  # The stored deadline will wake the session again.
            lease = Lease(self.store, session, self.lease)
            claim = await lease.claim()
            wait = await self._deliver(claim, lease) if isinstance(claim, Claim) else claim
            if wait is not None:
                self.deadlines.tell(Deadline(session, wait))

    async def _deliver(self, claim: Claim, lease: Lease) -> float | None:
        batches = (
            Stream(just(claim.batch), self.scheduler)
            .map(batch_of)  # Sorts, applies edits and merges.
            .filter(lambda batch: bool(batch.messages))
            .pipe(self.refine)
        )
        attempt = _Attempt(claim)
        async with lease.held() as tasks:
            if self.interrupt and claim.patience:
                tasks.start_soon(attempt.give_way, self.newer, tasks.cancel_scope)
            await attempt.hand_over(batches, self.handler)
        was_held, wait = await lease.settle(attempt.outcome or Outcome("postpone"), self.stopping)
        self._report(attempt, was_held)
        return wait

    async def _stored_deadlines(self) -> AsyncIterator[Deadline]:
        """Those of other workers, of earlier runs, and of leases that nobody renews."""
        was_available = True
        while True:
            try:
                deadlines = await self.store.deadlines(within=2 * _POLL_EVERY)
            except StoreUnavailableError as error:
                if was_available:
                    _log.error("deliveries wait for the store: %s", error)
                was_available = False
            else:
                was_available, asked_at = True, anyio.current_time()
                for deadline in deadlines:
                    passed = anyio.current_time() - asked_at
                    yield Deadline(deadline.session, deadline.wait - passed)
            await anyio.sleep(_POLL_EVERY)

    def _report(self, attempt: "_Attempt", was_held: bool) -> None:
        if attempt.outcome is None or not was_held:
            _log.warning("the lease on batch %s was lost", attempt.claim.batch.id)
            self.counts["leases_lost"] += 1
        elif attempt.outcome.kind == "finish":
            for batch in attempt.handled:
                self.counts["delivered"] += 1
                self.delivered.tell(batch)
        elif attempt.outcome.kind == "supersede":
            self.counts["interrupted"] += 1
        else:
            self.counts["failed"] += 1
            self.counts["parked"] += attempt.outcome.kind == "park"


class _Attempt:
    """One run of the handler. It has no outcome if the loss of its lease cancelled it."""

    def __init__(self, claim: Claim) -> None:
        self.claim = claim
        self.outcome: Outcome | None = None
        self.handled: list[Batch] = []

    async def hand_over(self, batches: Stream[Batch], handler: Handler) -> None:
        try:
            # Nothing is awaited after the handler, so one that returns counts, even if cancelled.
            for batch in await batches.to_list():
                if inspect.isawaitable(reply := handler(batch)):
                    await reply
                self.handled.append(batch)
        except Exception as error:
            self.outcome = outcome_of(error, self.claim)
        except anyio.get_cancelled_exc_class() as error:
            if anyio.current_effective_deadline() == -math.inf:
                raise
            # Not ours: the handler awaited an asyncio task that someone else cancelled.
            self.outcome = outcome_of(error, self.claim)
        else:
            self.outcome = Outcome("finish")

    async def give_way(self, newer: Newer, handler: anyio.CancelScope) -> None:
        with anyio.move_on_after(self.claim.patience):
            await newer.wait(self.claim.batch.session)
            self.outcome = self.outcome or Outcome("supersede", note=new_id())
            handler.cancel()
