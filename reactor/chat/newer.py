"""Waiting for a message that arrives during a reply."""

from contextlib import suppress
from weakref import WeakValueDictionary

import anyio

from reactor.chat.errors import StoreUnavailableError
from reactor.chat.stores.contract import Store

_ASK_EVERY = 0.25


class Newer:
    """Hears of this worker's messages at once, and asks the store about those of others."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._bells = WeakValueDictionary[str, _Bell]()

    def arrived(self, session: str) -> None:
        if bell := self._bells.pop(session, None):
            bell.rung.set()

    async def wait(self, session: str) -> None:
        while True:
            bell = self._bells.setdefault(session, _Bell())
            with suppress(StoreUnavailableError):
                if await self._store.newer(session):
                    return
            with anyio.move_on_after(_ASK_EVERY):
                await bell.rung.wait()


class _Bell:
    """Lives for as long as someone waits for it."""

    def __init__(self) -> None:
        self.rung = anyio.Event()
