"""Commits groups of steps to an SQLite inbox, also while its disk is full or its file is gone."""

import sqlite3
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from reactor.chat.errors import StoreUnavailableError
from reactor.chat.stores.contract import milliseconds
from reactor.chat.stores.group_commit import Step
from reactor.chat.stores.sqlite_clock import Clock
from reactor.chat.stores.sqlite_disk import Disk
from reactor.chat.stores.sqlite_file import checkpoint, empty_log, path_of, transaction
from reactor.chat.stores.sqlite_steps import forget_old_keys

_DELETED = "the store's file was deleted or replaced: restart, once what it held has been delivered"
_FULL = "the disk is full, but for the space that it takes to deliver what is stored"
_OUT_OF_SPACE = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE)


class Writer:
    """Refuses the steps that add to a store which cannot keep them, and runs all the others."""

    def __init__(self, db: sqlite3.Connection, wall_time: Callable[[], float]) -> None:
        self._db, self._wall_time, self._clock = db, wall_time, Clock(db)
        self._disk = Disk(db, Path(path)) if (path := path_of(db)) else None

    def now(self) -> int:
        return milliseconds(self._wall_time()) + self._clock.offset

    def prepare(self, steps: Sequence[Step]) -> Callable[[], list[Any]]:
        """Reads the clock on the event loop, and returns the work that is left for a thread."""
        read_at, wall = time.monotonic(), milliseconds(self._wall_time())

        def read_clock() -> int:
            return self._clock.read(wall, milliseconds(time.monotonic() - read_at))

        return partial(self._write, steps, read_clock)

    def empty_log(self) -> None:
        if self._disk and self._disk.has_files():
            empty_log(self._db, self._disk.file)

    def _write(self, steps: Sequence[Step], read_clock: Callable[[], int]) -> list[Any]:
        try:
            results = self._commit(steps, read_clock)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode not in _OUT_OF_SPACE:
                raise
            return [self._commit_alone(step, read_clock) for step in steps]
        self._checkpoint()
        return results

    def _commit_alone(self, step: Step, read_clock: Callable[[], int]) -> Any:
        """Gives one step the whole log, which may have had no space for the group."""
        self._checkpoint(is_urgent=True)
        try:
            return self._commit([step], read_clock)[0]
        except sqlite3.Error as error:
            return StoreUnavailableError(f"SQLite: {error}")

    def _commit(self, steps: Sequence[Step], read_clock: Callable[[], int]) -> list[Any]:
        changes = self._db.total_changes
        with transaction(self._db):
            now, refusal = read_clock(), self._refusal(sum(step.weight for step in steps))
            forget_old_keys(self._db, now)
            results = [refusal if refusal and it.weight else it.run(now) for it in steps]
            if self._db.total_changes > changes:
                self._clock.save()
        return results

    def _refusal(self, weight: int) -> StoreUnavailableError | None:
        if not (weight and self._disk):
            return None
        if not self._disk.has_files():
            return StoreUnavailableError(_DELETED)
        return None if self._disk.has_room(weight) else StoreUnavailableError(_FULL)

    def _checkpoint(self, *, is_urgent: bool = False) -> None:
        """On a disk that is filling up, the file must take its share of the space at once."""
        with suppress(OSError, sqlite3.Error):  # The steps are safe, and the next one tries again.
            if self._disk and self._disk.has_files():
                is_urgent = is_urgent or self._disk.is_nearly_full()
                checkpoint(self._db, self._disk.file, however_short=is_urgent)
