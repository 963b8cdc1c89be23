"""The default store: one SQLite file, which the workers of one machine may share."""

import sqlite3
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from functools import partial

import anyio
import anyio.to_thread

from reactor.chat.errors import StoreUnavailableError
from reactor.chat.reports import Backlog, Waiting
from reactor.chat.stores import sqlite_steps as steps
from reactor.chat.stores.contract import (
    Claim,
    Deadline,
    Entry,
    NameRecord,
    Outcome,
    Receipt,
    Redirect,
    Sealed,
    Store,
)
from reactor.chat.stores.group_commit import GroupCommit
from reactor.chat.stores.sqlite_file import connect, mark_format
from reactor.chat.stores.sqlite_writer import Writer
from reactor.runtime.task_group import open_task_group

_ROW_BYTES = 1024


class _SqliteStore:
    def __init__(self, db: sqlite3.Connection, group: GroupCommit, writer: Writer) -> None:
        self._db, self._commit, self._off_loop = db, group.commit, group.off_loop
        self._writer = writer

    async def put(self, entry: Entry) -> Receipt | Redirect | None:
        weight = len(entry.body) + _ROW_BYTES
        return await self._commit(partial(steps.put, self._db, entry), weight)

    async def look_up(self, name: str, key: str = "") -> NameRecord:
        return await self._commit(partial(steps.look_up, self._db, name, key))

    async def link(self, name: str, session: str, names: Sequence[str], replacing: str = "") -> str:
        step = partial(steps.link, self._db, name, session, names, replacing)
        return await self._commit(step, _ROW_BYTES)

    async def extend(self, session: str, seconds: float | None = None) -> None:
        await self._commit(partial(steps.extend, self._db, session, seconds))

    async def flush(self, session: str) -> bool:
        return await self._commit(partial(steps.flush, self._db, session))

    async def claim(self, session: str, token: str, lease: float) -> Claim | float | None:
        return await self._commit(partial(steps.claim, self._db, session, token, lease))

    async def renew(self, session: str, token: str, lease: float) -> bool:
        return await self._commit(partial(steps.renew, self._db, session, token, lease))

    async def take_newer(self, session: str, token: str, batch: str) -> Sealed | None:
        return await self._commit(partial(steps.take_newer, self._db, session, token, batch))

    async def may_hand_back(self, session: str, token: str) -> bool:
        return await self._commit(partial(steps.may_hand_back, self._db, session, token))

    async def commit(self, session: str, token: str, batch: str) -> bool:
        return await self._commit(partial(steps.commit, self._db, session, token, batch))

    async def cancel(self, session: str) -> Sealed | None:
        return await self._commit(partial(steps.cancel, self._db, session))

    async def settle(self, session: str, token: str, outcome: Outcome) -> tuple[bool, float | None]:
        return await self._commit(partial(steps.settle, self._db, session, token, outcome))

    async def deadlines(self, within: float, page: int = 0) -> list[Deadline]:
        wakes = await self._commit(partial(steps.deadlines, self._db, within, page))
        now = self._writer.now()  # After the commit, or every release would be late by its length.
        return [Deadline(session, max(wake - now, 0) / 1000) for session, wake in wakes]

    async def newer(self, session: str) -> int:
        return await self._commit(partial(steps.newer, self._db, session))

    async def waiting(self) -> list[Waiting]:
        return await self._commit(partial(steps.waiting, self._db))

    async def parked(self) -> list[tuple[Sealed, str]]:
        return await self._commit(partial(steps.parked, self._db))

    async def retry(self, batch: str) -> str | None:
        return await self._commit(partial(steps.retry, self._db, batch))

    async def erase(self, session: str) -> int:
        erased = await self._commit(partial(steps.erase, self._db, session))
        await self._off_loop(self._writer.empty_log)
        return erased

    async def backlog(self) -> Backlog:
        return await self._commit(partial(steps.backlog, self._db))

    async def longest_wait(self) -> float:
        return await self._commit(partial(steps.longest_wait, self._db))

    async def check(self) -> None:
        await self._commit(lambda _: mark_format(self._db), _ROW_BYTES)


@asynccontextmanager
async def open_sqlite(path: str, clock: Callable[[], float]) -> AsyncIterator[Store]:
    try:
        db = await anyio.to_thread.run_sync(connect, path)
    except (sqlite3.Error, StoreUnavailableError) as error:
        raise StoreUnavailableError(f"cannot open {path}: {error}") from error
    writer = Writer(db, clock)
    group = GroupCommit(writer.prepare)
    try:
        async with open_task_group() as tasks:
            tasks.start_soon(group.run)
            yield _SqliteStore(db, group, writer)
            tasks.cancel_scope.cancel()
    finally:
        with anyio.CancelScope(shield=True):
            await group.off_loop(writer.close)
