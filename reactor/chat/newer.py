"""Waiting for a message that arrives during a reply."""

from contextlib import suppress
from weakref import WeakValueDictionary

import anyio

from reactor.chat.aliases import names_of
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

    async def exists(self, session: str, *, under_any_name: bool) -> bool:
        names = await names_of(self._store, session) if under_any_name else [session]
        return any([await self._store.newer(name) for name in names])

    async def wait(self, session: str, *, under_any_name: bool = False) -> None:
        while True:
            bell = self._bells.setdefault(session, _Bell())
            with suppress(StoreUnavailableError):
                if await self.exists(session, under_any_name=under_any_name):
                    return
            with anyio.move_on_after(_ASK_EVERY):
                await bell.rung.wait()


class _Bell:
    """Lives for as long as someone waits for it."""

    def __init__(self) -> None:
        self.rung = anyio.Event()
