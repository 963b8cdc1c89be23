"""One run of the handler, and how it ends."""

import inspect
import math
import sys
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from functools import partial

import anyio
from reactivex import Observable

from reactor.chat.batch import Batch
from reactor.chat.newer import Newer
from reactor.chat.retries import outcome_of, refusal_of
from reactor.chat.stores.codec import new_id
from reactor.chat.stores.contract import Claim, Outcome
from reactor.runtime import AnyioScheduler, Stream

Handler = Callable[[Batch], Awaitable[object]]


class Attempt:
    """Its outcome stays `release` if the loss of its lease cancels it."""

    def __init__(self, claim: Claim, scheduler: AnyioScheduler, interrupter: Newer | None) -> None:
        self.claim, self._scheduler, self._interrupter = claim, scheduler, interrupter
        self.outcome = Outcome("release")
        self.handled: list[Batch] = []
        self.has_raised = False

    async def hand_over(
        self, batches: Callable[[], Observable[Batch]], handler: Handler, scope: anyio.CancelScope
    ) -> None:
        if refusal := refusal_of(self.claim):
            self.outcome = refusal
            return
        with ExitStack() as watches:
            if self._interrupter and self.claim.patience:
                watch = partial(self._give_way, self._interrupter, scope)
                watches.enter_context(self._scheduler.spawn(watch))
            try:
                await self._run(batches(), handler)
            except Exception as error:
                self._fail(error)
            except anyio.get_cancelled_exc_class() as error:
                if anyio.current_effective_deadline() == -math.inf:
                    raise
                # Not ours: the handler awaited an asyncio task that someone else cancelled.
                self._fail(error)

    async def _run(self, batches: Observable[Batch], handler: Handler) -> None:
        stream = Stream(batches, self._scheduler, buffer=sys.maxsize)
        # Nothing is awaited after the handler, so one that returns counts, even if cancelled.
        for batch in [batch async for batch in stream]:
            if inspect.isawaitable(reply := handler(batch)):
                await reply
            self.handled.append(batch)
        self.outcome = Outcome("finish")

    def _fail(self, error: BaseException) -> None:
        self.outcome, self.has_raised = outcome_of(error, self.claim), True

    async def _give_way(self, newer: Newer, handler: anyio.CancelScope) -> None:
        with anyio.move_on_after(self.claim.patience):
            await newer.wait(self.claim.batch.session)
            if self.outcome.kind == "release":
                self.outcome = Outcome("supersede", note=new_id())
            handler.cancel()
