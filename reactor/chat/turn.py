"""What a handler can do about its batch while it is replying."""

import math
from collections.abc import Awaitable, Callable, Sequence

import anyio
import anyio.lowlevel

from reactor.chat.batch import Batch
from reactor.chat.lease import Lease
from reactor.chat.retries import parking
from reactor.chat.stores.codec import new_id
from reactor.chat.stores.contract import Claim, Outcome, Sealed

Prepare = Callable[[Sealed], Awaitable[Sequence[Batch]]]
"""Merges a stored batch, and gives what the host's operators make of it."""


class Turn:
    """One run of the handler. Get it from `Inbox.turn`, and use it until the handler returns.

    Any method that awaits may raise `StoreUnavailableError`. Nothing is lost if it does.

    Attributes:
        attempt: How often this batch has been claimed, counting from 1.
    """

    def __init__(self, claim: Claim, lease: Lease, prepare: Prepare) -> None:
        self.attempt = claim.attempt
        self._lease, self._prepare = lease, prepare
        self._seen = claim.batch
        """The stored batch as the handler knows it. Only that may be finished or committed."""
        self._latest: Batch | None = None
        self._is_committed = claim.batch.committed
        self._ending: Outcome | None = None

    async def take_newer(self) -> Batch | None:
        """Joins the waiting messages to this turn, and returns the whole as a new batch.

        They are finished with it, or come back with it. It gives None if none is waiting, if they
        would not fit in the batch or go alone, and once the turn is committed.
        """
        self._require_open()
        stored = self._seen
        while not self._is_committed and (joined := await self._join()).id != stored.id:
            stored = joined
        if stored is self._seen:
            return None
        batches = await self._prepare(stored)
        self._seen, self._latest = stored, batches[-1] if batches else self._latest
        return batches[-1] if batches else None

    async def hand_back(self) -> bool:
        """Has the batch go again with what is newer, once the sender is quiet. If true, return.

        It is false, and the handler should reply after all, wherever `take_newer` would give None,
        and once the batch has waited for the window's `max_wait`.
        """
        self._require_open()
        may = not self._is_committed and await self._lease.may_hand_back()
        if may and not (self._is_committed or self._ending):
            self._ending = Outcome("supersede", note=new_id())
        return self._ending is not None

    async def commit(self) -> None:
        """Marks the point of no return. Call it just before you send a reply.

        From here on neither a newer message nor `Inbox.cancel` interrupts the handler. If it still
        fails, or its worker dies, the batch comes again with `committed` set.
        """
        if anyio.current_effective_deadline() == -math.inf:
            await anyio.lowlevel.checkpoint()
            raise RuntimeError("the turn was cancelled")  # A call from a thread may get this far.
        self._require_open()
        self._is_committed = True
        if not await self._lease.commit(self._seen.id):
            await self._lease.abandon()

    def give_up(self, reason: str = "the handler gave up") -> None:
        """Parks the batch as soon as the handler returns, so that the session goes on."""
        self._require_open()
        self._ending = parking(reason)

    async def _join(self) -> Sealed:
        return await self._lease.take_newer() or await self._lease.abandon()

    def _require_open(self) -> None:
        if self._ending:
            raise RuntimeError("the turn is over: it has ended, or was handed back or given up")
