"""Commits groups of steps to an SQLite inbox, also while its disk is full or its file is gone."""

import logging
import sqlite3
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any

from reactor.chat.errors import StoreUnavailableError
from reactor.chat.stores.contract import milliseconds
from reactor.chat.stores.group_commit import Step
from reactor.chat.stores.sqlite_clock import Clock
from reactor.chat.stores.sqlite_disk import Disk
from reactor.chat.stores.sqlite_file import checkpoint, empty_log, path_of, transaction
from reactor.chat.stores.sqlite_steps import forget_old_keys

_log = logging.getLogger("reactor")

_DELETED = "the store's file was deleted or replaced: a restart loses what it has not delivered yet"
_DAMAGED = "the store's file is damaged: stop all workers, and restore a backup"
_FULL = "the disk is full, or has only the space that it takes to deliver what is stored"
_OUT_OF_SPACE = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE)

_ReadClock = Callable[[], int | None]


class Writer:
    """Refuses the steps that add to a store which cannot keep them, and runs all the others."""

    def __init__(self, db: sqlite3.Connection, wall_time: Callable[[], float]) -> None:
        self._db, self._wall_time, self._clock = db, wall_time, Clock(db)
        self._disk = Disk(db, Path(path)) if (path := path_of(db)) else None
        self._is_damaged = False

    def now(self) -> int:
        return milliseconds(self._wall_time()) + self._clock.offset

    def prepare(self, steps: Sequence[Step]) -> Callable[[], list[Any]]:
        """Reads the clock on the event loop, and returns the work that is left for a thread."""
        read_at, wall = time.monotonic(), milliseconds(self._wall_time())

        def read_clock() -> int | None:
            return self._clock.read(wall, milliseconds(time.monotonic() - read_at))

        return partial(self._write, steps, read_clock)

    def empty_log(self) -> None:
        if self._disk and self._disk.has_files():
            empty_log(self._db, self._disk.file)

    def close(self) -> None:
        with closing(self._db), suppress(sqlite3.Error):
            if self._disk and not self._disk.has_files():
                (lost,) = self._db.execute("SELECT count(*) FROM messages").fetchone()
                if lost:
                    _log.error("the deleted store still held messages, and %d are lost", lost)

    def _write(self, steps: Sequence[Step], read_clock: _ReadClock) -> list[Any]:
        try:
            results = self._commit(steps, read_clock)
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0)
            self._is_damaged |= code & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
            if code not in _OUT_OF_SPACE:
                raise
            each = (self._commit_alone(step, read_clock) for step in steps)
            return [result for (result,) in takewhile(bool, each)]
        self._checkpoint()
        return results

    def _commit_alone(self, step: Step, read_clock: _ReadClock) -> list[Any]:
        """Gives one step the whole log, which may have had no space for the group."""
        self._checkpoint(is_urgent=True)
        try:
            return self._commit([step], read_clock)
        except sqlite3.Error as error:
            return [StoreUnavailableError(f"SQLite: {error}")]

    def _commit(self, steps: Sequence[Step], read_clock: _ReadClock) -> list[Any]:
        changes = self._db.total_changes
        with transaction(self._db):
            if (now := read_clock()) is None:
                return []
            refusal = self._refusal(sum(step.weight for step in steps))
            forget_old_keys(self._db, now)
            results = [refusal if refusal and it.weight else it.run(now) for it in steps]
            if self._db.total_changes > changes:
                self._clock.save()
        return results

    def _refusal(self, weight: int) -> StoreUnavailableError | None:
        if not (weight and self._disk):
            return None
        if self._is_damaged:
            return StoreUnavailableError(_DAMAGED)
        if not self._disk.has_files():
            return StoreUnavailableError(_DELETED)
        return None if self._disk.has_room(weight) else StoreUnavailableError(_FULL)

    def _checkpoint(self, *, is_urgent: bool = False) -> None:
        """On a disk that is filling up, the file must take its share of the space at once."""
        with suppress(OSError, sqlite3.Error):  # The steps are safe, and the next one tries again.
            if self._disk and self._disk.has_files():
                is_urgent = is_urgent or self._disk.is_nearly_full()
                checkpoint(self._db, self._disk.file, however_short=is_urgent)
