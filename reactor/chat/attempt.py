"""One run of the handler, and how it ends."""

import inspect
import math
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from functools import partial

import anyio

from reactor.chat.batch import Batch
from reactor.chat.errors import StoreUnavailableError
from reactor.chat.lease import Lease
from reactor.chat.newer import Newer
from reactor.chat.retries import outcome_of, refusal_of
from reactor.chat.stores.codec import new_id
from reactor.chat.stores.contract import Claim, Outcome, Sealed
from reactor.chat.turn import Prepare, Turn
from reactor.runtime import AnyioScheduler

Handler = Callable[[Batch], Awaitable[object]]


class Attempt(Turn):
    """A turn as the inbox runs it.

    Attributes:
        outcome: It stays `release` if the loss of the lease cancels the handler.
        handled: The batches that the handler was given and has returned from.
        error: What the handler or an operator raised.
    """

    def __init__(self, claim: Claim, lease: Lease, prepare: Prepare, attempts: int) -> None:
        super().__init__(claim, lease, prepare)
        self.claim, self._attempts = claim, attempts
        self.outcome = Outcome("release")
        self.handled: list[Batch] = []
        self.error: BaseException | None = None
        self.is_cancelled = False
        self._given = {claim.batch.id}

    @property
    def stored(self) -> Sealed:
        """The stored batch, with what the handler has taken in."""
        return self._seen

    def holds(self, *batch_ids: str) -> bool:
        """Tells whether any of some batches was given to this run of the handler."""
        return (
            not self._given.isdisjoint(batch_ids)
            or self._seen.id in batch_ids
            or batch_ids[0] in self._seen.supersedes
        )

    def cancel(self) -> None:
        self.is_cancelled = True
        self._lease.end()

    async def run(
        self, handler: Handler, scheduler: AnyioScheduler, interrupter: Newer | None
    ) -> None:
        if refusal := refusal_of(self.claim):
            self.outcome = refusal
            return
        with self._lease.held(scheduler), ExitStack() as watches:
            if interrupter and self.claim.patience:
                watches.enter_context(scheduler.spawn(partial(self._interrupt, interrupter)))
            try:
                await self._hand_over(handler)
            except Exception as error:
                self._fail(error)
            except anyio.get_cancelled_exc_class() as error:
                if anyio.current_effective_deadline() == -math.inf:
                    raise
                # Not ours: the handler awaited an asyncio task that someone else cancelled.
                self._fail(error)
            finally:
                self._ending = self._ending or self.outcome
        if self.outcome.kind == "release" and self._ending:
            self.outcome = self._ending

    async def _hand_over(self, handler: Handler) -> None:
        # Nothing is awaited after the handler, so one that returns counts, even if cancelled.
        for batch in await self._prepare(self._seen):
            self._given.add(batch.id)
            self._latest = batch
            if inspect.isawaitable(reply := handler(batch)):
                await reply
            if self._ending:
                return
            self.handled.append(self._latest)
        self.outcome = Outcome("finish", note=self._seen.id)

    def _fail(self, error: BaseException) -> None:
        self.error = error
        is_given_up = self._ending and self._ending.kind == "park"
        self.outcome = (is_given_up and self._ending) or outcome_of(
            error, self.claim, self._attempts
        )

    async def _interrupt(self, newer: Newer) -> None:
        with anyio.move_on_after(self.claim.patience), suppress(StoreUnavailableError):
            await newer.wait(self.claim.batch.session)
            may = await self._lease.may_hand_back()
            if may and not (self._is_committed or self._ending or self.outcome.kind != "release"):
                self.outcome = Outcome("supersede", note=new_id())
                self._lease.end()
