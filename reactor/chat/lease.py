"""One worker's hold on one session."""

import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import NoReturn, TypeVar

import anyio
import anyio.lowlevel
from reactivex.abc import DisposableBase

from reactor.chat.errors import StoreUnavailableError
from reactor.chat.stores.codec import new_id
from reactor.chat.stores.contract import Claim, Outcome, Sealed, Store
from reactor.runtime import AnyioScheduler

T = TypeVar("T")

_log = logging.getLogger("reactor")

_TRUSTED_SHARE = 0.9
"""A handler is cancelled a little before another worker could start on its batch."""

_TRY_AGAIN_AFTER = 0.5


class Lease:
    def __init__(self, store: Store, session: str, seconds: float) -> None:
        self._store, self._session, self._seconds = store, session, seconds
        self._token = new_id()
        self._scope = anyio.CancelScope(deadline=self._trust())

    async def claim(self) -> Claim | float | None:
        return await self._store.claim(self._session, self._token, self._seconds)

    @contextmanager
    def held(self, scheduler: AnyioScheduler) -> Iterator[None]:
        """Renews the lease during the block, and cancels the block if the lease is lost."""

        def start_renewing(*_: object) -> DisposableBase:
            return scheduler.spawn(lambda: self._renew(self._scope))

        with self._scope, scheduler.schedule_relative(self._pause(self._scope), start_renewing):
            yield

    def end(self) -> None:
        """Cancels the block of `held`."""
        self._scope.cancel()

    async def abandon(self) -> NoReturn:
        """Cancels the block of `held` from within. Shielded code gets an error instead."""
        self.end()
        await anyio.lowlevel.checkpoint()
        raise RuntimeError("the turn has lost its batch")

    async def take_newer(self) -> Sealed:
        leased = await self._insist(
            lambda: self._store.take_newer(self._session, self._token, new_id())
        )
        return leased or await self.abandon()

    async def may_hand_back(self) -> bool:
        return await self._insist(partial(self._store.may_hand_back, self._session, self._token))

    async def commit(self, batch: str) -> None:
        if not await self._insist(partial(self._store.commit, self._session, self._token, batch)):
            await self.abandon()

    async def settle(self, outcome: Outcome, give_up: anyio.Event) -> tuple[bool, float | None]:
        """Insist through an outage, since a batch that is not finished will be delivered again."""
        while True:
            try:
                return await self._store.settle(self._session, self._token, outcome)
            except StoreUnavailableError:
                if give_up.is_set():
                    raise
            await anyio.sleep(_TRY_AGAIN_AFTER)

    async def _insist(self, step: Callable[[], Awaitable[T]]) -> T:
        """Repeats a step until the store answers, since only its answer may have been lost."""
        while not self._scope.cancel_called:
            with suppress(StoreUnavailableError):
                return await step()
            await anyio.sleep(_TRY_AGAIN_AFTER)
        return await self.abandon()

    async def _renew(self, scope: anyio.CancelScope) -> None:
        while True:
            trusted_until = self._trust()
            try:
                if await self._store.renew(self._session, self._token, self._seconds):
                    scope.deadline = trusted_until
                else:
                    scope.cancel()
            except StoreUnavailableError as error:
                _log.debug("a lease was not renewed: %s", error)
            await anyio.sleep(self._pause(scope))

    def _pause(self, scope: anyio.CancelScope) -> float:
        """The less of the lease is left, the sooner the next try."""
        return max((scope.deadline - anyio.current_time()) / 3, self._seconds / 20)

    def _trust(self) -> float:
        """Counted from before the store is asked, so it ends before the store's own count does."""
        return anyio.current_time() + _TRUSTED_SHARE * self._seconds
