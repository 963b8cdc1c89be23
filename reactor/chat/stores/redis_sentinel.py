"""Finds the primary by asking Sentinel."""

import logging
from collections import deque

import anyio

from reactor.chat.errors import StoreUnavailableError
from reactor.chat.stores.redis_link import Link
from reactor.chat.stores.redis_url import Address

_log = logging.getLogger("reactor")

_ASK_EVERY = 0.5


class Sentinels:
    """Keeps the primary's address, and asks again even while that works.

    A primary that has been replaced takes writes until it hears of it, and then discards them.
    """

    _primary: Address

    def __init__(self, links: list[Link], service: str) -> None:
        self._links, self._service = deque(links), service
        self._has_failed = False

    def address_of(self, shard: int) -> Address:
        return self._primary

    def moved(self, shard: int, owner: Address) -> None:
        raise StoreUnavailableError("Sentinel named a node of a cluster: use a redis:// URL")

    def failed(self, address: Address) -> bool:
        self._has_failed |= address == self._primary
        return True

    async def discover(self) -> None:
        if self._has_failed:  # The sentinel that named it may be out of date.
            self._links.rotate(-1)
            self._has_failed = False
        causes = []
        for _ in range(len(self._links)):
            try:
                self._primary = await self._ask(self._links[0])
                return
            except StoreUnavailableError as error:
                causes.append(str(error))
                self._links.rotate(-1)
        raise StoreUnavailableError(f"no sentinel named the primary: {'; '.join(causes)}")

    async def watch(self) -> None:
        was_answered = True
        while True:
            await anyio.sleep(_ASK_EVERY)
            try:
                await self.discover()
                was_answered = True
            except StoreUnavailableError as error:
                if was_answered:
                    _log.warning("a failover would go unnoticed, since %s", error)
                was_answered = False

    async def _ask(self, link: Link) -> Address:
        answer = await link.send(b"SENTINEL", b"GET-MASTER-ADDR-BY-NAME", self._service)
        if not answer:
            raise StoreUnavailableError(f"{link.address} does not monitor {self._service!r}")
        return Address(answer[0].decode(), int(answer[1]))
