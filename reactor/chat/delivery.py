"""From the store to the handler.

    deadlines ─ when due ─ the session's actor: claim ─ sort and merge ─ refine ─ handler ─ settle

The store is the truth. The chain only decides when to wake a session, so a wake that is early,
repeated or missed costs time and nothing else.
"""

import inspect
import logging
import math
import sys
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial

import anyio
from reactivex import Observable, just, merge

from reactor.chat.batch import Batch
from reactor.chat.errors import StoreUnavailableError
from reactor.chat.lease import Lease
from reactor.chat.newer import Newer
from reactor.chat.retries import outcome_of, refusal_of
from reactor.chat.stores.codec import batch_of, new_id
from reactor.chat.stores.contract import Claim, Deadline, Outcome, Sealed, Store
from reactor.chat.wakes import actor_per_session, when_due
from reactor.runtime import Actor, AnyioScheduler, Stream, from_async

Handler = Callable[[Batch], Awaitable[object]]
Refine = Callable[[Observable[Batch]], Observable[Batch]]

_log = logging.getLogger("reactor")

_POLL_EVERY = 1.0
_LOOK_AHEAD = 1.25


@dataclass(frozen=True)
class Delivery:
    store: Store
    scheduler: AnyioScheduler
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
        own_deadlines = self.deadlines.map(lambda deadline: [deadline])
        wakes = merge(own_deadlines, from_async(self._poll)).pipe(when_due)
        async with anyio.create_task_group() as actors:
            with wakes.subscribe(actor_per_session(actors, self._act), scheduler=self.scheduler):
                await self.stopping.wait()

    async def _deliver(self, session: str) -> float | None:
        """Returns the wait until the session is worth waking again."""
        lease = Lease(self.store, session, self.lease)
        claim = await lease.claim()
        if not isinstance(claim, Claim):
            return claim
        if refusal := refusal_of(claim):
            was_held, wait = await lease.settle(refusal, self.stopping)
            self.counts["parked"] += was_held
            return wait
        attempt = _Attempt(claim, self.scheduler)
        with lease.held(self.scheduler) as scope, ExitStack() as watches:
            if self.interrupt and claim.patience:
                watch = partial(attempt.give_way, self.newer, scope)
                watches.enter_context(self.scheduler.spawn(watch))
            await attempt.hand_over(self._batches, self.handler)
        was_held, wait = await lease.settle(attempt.outcome or Outcome("release"), self.stopping)
        self._report(attempt, was_held)
        return wait

    def _batches(self, sealed: Observable[Sealed]) -> Observable[Batch]:
        merged = sealed.map(batch_of)  # Sorted, with edits and deletions applied.
        return self.refine(merged.filter(lambda batch: bool(batch.messages)))

    async def _act(self, session: str) -> None:
        try:
            wait = None if self.stopping.is_set() else await self._deliver(session)
        except StoreUnavailableError:
            return  # The stored deadline will wake the session again.
        except Exception:
            _log.exception("a session's actor failed")
            return
        if wait is not None:
            self.deadlines.tell(Deadline(session, wait))

    async def _poll(self) -> AsyncIterator[list[Deadline]]:
        """The deadlines of other workers, of earlier runs, and of leases that nobody renews."""
        was_available = True
        while True:
            try:
                yield await self.store.deadlines(within=_LOOK_AHEAD)
                was_available = True
            except StoreUnavailableError as error:
                if was_available:
                    _log.error("deliveries wait for the store: %s", error)
                was_available = False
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

    def __init__(self, claim: Claim, scheduler: AnyioScheduler) -> None:
        self.claim, self._scheduler = claim, scheduler
        self.outcome: Outcome | None = None
        self.handled: list[Batch] = []

    async def hand_over(
        self, chain: Callable[[Observable[Sealed]], Observable[Batch]], handler: Handler
    ) -> None:
        try:
            stream = Stream(chain(just(self.claim.batch)), self._scheduler, buffer=sys.maxsize)
            batches = [batch async for batch in stream]
            # Nothing is awaited after the handler, so one that returns counts, even if cancelled.
            for batch in batches:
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
