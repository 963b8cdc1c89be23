"""What the disk says of an SQLite inbox: whether it is still there, and has room."""

import math
import shutil
import sys
from pathlib import Path
from sqlite3 import Connection

_LARGEST_DELETION = 16 * 2**20
"""Deleted text is overwritten, so finishing a batch takes as much of the log as storing it did."""

_INDEX_BYTES = 128 * 2**10
"""An allowance for the pages that a commit touches beside those of its messages."""

_LITTLE_SPACE = 4 * _LARGEST_DELETION


class Disk:
    """Keeps new messages from taking the space that it needs to deliver the stored ones."""

    def __init__(self, db: Connection, path: Path) -> None:
        self._db, self.file, self._log = db, path, Path(f"{path}-wal")
        (self._page,) = db.execute("PRAGMA page_size").fetchone()
        db.execute("SELECT 1 FROM clock").fetchall()  # The first read creates the log.
        self._opened = {file: file.stat().st_ino for file in (self.file, self._log)}

    def has_files(self) -> bool:
        """Tells whether the file and its log are still those that were opened."""
        try:
            return all(file.stat().st_ino == inode for file, inode in self._opened.items())
        except FileNotFoundError:
            return False

    def is_nearly_full(self) -> bool:
        return self._free() < _LITTLE_SPACE

    def has_room(self, weight: int) -> bool:
        """Tells whether, after so many more bytes, the largest batch could still be deleted."""
        size, unused = self._bytes("page_count"), self._bytes("freelist_count")
        weight += _INDEX_BYTES
        grown = size + max(weight - unused, 0)  # Free pages are used first.
        for_file = max(grown - self.file.stat().st_size, 0)
        # The log must hold this commit, and later the deletion of all that is stored.
        for_log = max(weight, min(size - unused + weight, _LARGEST_DELETION))
        needed = for_file + max(for_log - self._log.stat().st_size, 0)
        return needed <= self._free() and grown <= 0.9 * _largest_file()

    def _bytes(self, pages: str) -> int:
        return int(self._db.execute(f"PRAGMA {pages}").fetchone()[0] * self._page)

    def _free(self) -> int:
        return shutil.disk_usage(self.file.parent).free


def _largest_file() -> float:
    if sys.platform == "win32":
        return math.inf
    import resource

    limit, _ = resource.getrlimit(resource.RLIMIT_FSIZE)
    return math.inf if limit == resource.RLIM_INFINITY else limit
