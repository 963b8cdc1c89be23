"""One worker's hold on one session."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import anyio
from anyio.abc import TaskGroup

from reactor.chat.errors import StoreUnavailableError
from reactor.chat.stores.codec import new_id
from reactor.chat.stores.contract import Claim, Outcome, Store

_log = logging.getLogger("reactor")

_TRUSTED_SHARE = 0.9
"""A handler is cancelled a little before another worker could start on its batch."""

_SETTLE_AGAIN_AFTER = 0.5


class Lease:
    def __init__(self, store: Store, session: str, seconds: float) -> None:
        self._store, self._session, self._seconds = store, session, seconds
        self._token = new_id()
        self._trusted_until = self._trust()

    async def claim(self) -> Claim | float | None:
        return await self._store.claim(self._session, self._token, self._seconds)

    @asynccontextmanager
    async def held(self) -> AsyncIterator[TaskGroup]:
        """Renew the lease during the block, and cancel the block if the lease is lost."""
        async with anyio.create_task_group() as tasks:
            tasks.cancel_scope.deadline = self._trusted_until
            tasks.start_soon(self._renew, tasks.cancel_scope)
            yield tasks
            tasks.cancel_scope.cancel()

    async def settle(self, outcome: Outcome, give_up: anyio.Event) -> tuple[bool, float | None]:
        """Insist through an outage, since a batch that is not finished will be delivered again."""
        while True:
            try:
                return await self._store.settle(self._session, self._token, outcome)
            except StoreUnavailableError:
                if give_up.is_set():
                    raise
            await anyio.sleep(_SETTLE_AGAIN_AFTER)

    async def _renew(self, scope: anyio.CancelScope) -> None:
        while True:
            left = scope.deadline - anyio.current_time()
            await anyio.sleep(max(left / 3, self._seconds / 20))
            trusted_until = self._trust()
            try:
                if await self._store.renew(self._session, self._token, self._seconds):
                    scope.deadline = trusted_until
                else:
                    scope.cancel()
            except StoreUnavailableError as error:
                _log.debug("a lease was not renewed: %s", error)

    def _trust(self) -> float:
        """Counted from before the store is asked, so it ends before the store's own count does."""
        return anyio.current_time() + _TRUSTED_SHARE * self._seconds
