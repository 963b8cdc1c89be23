"""Which files on disk hold which words. It keeps hashes of words, and no text."""

import logging
import os
import re
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from reactor.project.files import UnreadableError, decode, read_bytes
from reactor.project.ignores import Ignores
from reactor.project.listing import belongs_to_a_tool

MOST_FILES = 20_000
MOST_FOLDERS = 10_000
MOST_BYTES = 64_000_000
LARGEST_FILE = 250_000
LONGEST_LINE = 5_000

WORD = re.compile(r"[^\W\d]\w*")

_COST_OF_A_LOOK = 1_000
"""Work is counted in bytes read, and this many take about as long as a look at one name."""

_log = logging.getLogger("reactor")

Stamp = tuple[int, int, int, int]


class Entry(NamedTuple):
    """A file that is not plain text has no words."""

    stamp: Stamp
    size: int
    hashes: "array[int]"

    def holds(self, word: str) -> bool:
        return _has(self.hashes, _hash(word))


class _Folder(NamedTuple):
    ignores: Ignores
    files: dict[str, Entry]
    folders: set[str]


class Index:
    """It reads only inside `work`, a little at a time, from the top folders down.

    Attributes:
        revision: Grows whenever `holding` may give another answer.
    """

    def __init__(self, is_secret: Callable[[str], bool]) -> None:
        self.revision = 0
        self._is_secret = is_secret
        self._roots: list[Path] = []
        self._folders: dict[Path, _Folder] = {}
        self._waiting: dict[Path, None] = {}
        self._scan: Iterator[int] = iter(())
        self._files = self._bytes = 0
        self._has_warned = False

    def cover(self, roots: Iterable[Path]) -> None:
        """Index these resolved folders, and no others."""
        self._roots = list(roots)
        self._folders.clear()
        self._waiting, self._scan = dict.fromkeys(self._roots), iter(())
        self._files = self._bytes = 0
        self.revision += 1

    def notice(self, path: Path) -> None:
        """Something was created, changed or deleted at `path`."""
        known = (it for it in path.parents if it in self._folders or it in self._roots)
        if folder := next(known, None):
            self._waiting[folder] = None

    def doubt_everything(self) -> None:
        self._waiting.update(dict.fromkeys([*self._roots, *self._folders]))

    def work(self, budget: int) -> bool:
        """Read about `budget` bytes, and say whether there is more to do."""
        while budget > 0:
            if (cost := next(self._scan, None)) is not None:
                budget -= cost
            elif self._waiting:
                del self._waiting[path := next(iter(self._waiting))]
                self._scan = self._scanning(path)
            else:
                return False
        return True

    def holding(self, word: str) -> Iterator[tuple[Path, dict[str, Entry]]]:
        """By folder and name, the files that had `word` when they were last read."""
        wanted = _hash(word)
        for path, folder in self._folders.items():
            if found := {name: it for name, it in folder.files.items() if _has(it.hashes, wanted)}:
                yield path, found

    def _ignores_in(self, path: Path) -> Ignores | None:
        """None if the folder has left the workspace while it waited."""
        if path in self._roots:
            return Ignores.above(path).entering(path)
        parent = self._folders.get(path.parent)
        return parent.ignores.entering(path) if parent and path.name in parent.folders else None

    def _scanning(self, path: Path) -> Iterator[int]:
        """Bring one folder up to date, and give the cost of each step."""
        before, ignores = self._folders.get(path), self._ignores_in(path)
        if ignores is None or not (before or self._has_room(len(self._folders) < MOST_FOLDERS)):
            return
        folder = self._folders.setdefault(path, _Folder(ignores, {}, set()))
        has_new_rules = not before or before.ignores != ignores
        files, folders = set(), set()
        yield 4 * _COST_OF_A_LOOK
        for name, is_folder in _listed(path):
            yield _COST_OF_A_LOOK
            child = path / name
            is_known = name in (folder.folders if is_folder else folder.files) and not has_new_rules
            if not is_known and ignores.cover(child, is_folder=is_folder):
                continue
            if not is_folder:
                files.add(name)
                yield self._read(folder, child)
            elif not belongs_to_a_tool(child):
                folders.add(name)
                if not is_known and self._has_room(len(self._waiting) < 2 * MOST_FOLDERS):
                    self._waiting[child] = None
        for name in folder.files.keys() - files:
            self._forget_file(folder, name)
        for name in folder.folders - folders:
            self._forget_folder(path / name)
        self._folders[path] = _Folder(ignores, folder.files, folders)

    def _read(self, folder: _Folder, path: Path) -> int:
        stamp, known = stamp_of(path), folder.files.get(path.name)
        if known and known.stamp == stamp:
            return 0
        self._forget_file(folder, path.name)
        if not stamp or not self._has_room(self._files < MOST_FILES and self._bytes < MOST_BYTES):
            return 0
        text = "" if self._is_secret(path.as_uri()) else read_source(path)
        hashes = array("I", sorted(map(_hash, set(WORD.findall(text)))))
        folder.files[path.name] = Entry(stamp, stamp[0] if text else 0, hashes)
        self._count(folder.files[path.name], 1)
        return min(stamp[0], LARGEST_FILE) + _COST_OF_A_LOOK

    def _forget_file(self, folder: _Folder, name: str) -> None:
        if entry := folder.files.pop(name, None):
            self._count(entry, -1)

    def _forget_folder(self, path: Path) -> None:
        if path not in self._roots and (folder := self._folders.pop(path, None)):
            for entry in folder.files.values():
                self._count(entry, -1)
            for name in folder.folders:
                self._forget_folder(path / name)

    def _count(self, entry: Entry, sign: int) -> None:
        self._files += sign
        self._bytes += sign * entry.size
        self.revision += 1

    def _has_room(self, has_room: bool) -> bool:
        if not (has_room or self._has_warned):
            self._has_warned = True
            _log.warning(
                "the workspace has over %d files, %d folders or %d MB of text: "
                "the deepest files get suggestions only while they are open",
                *(MOST_FILES, MOST_FOLDERS, MOST_BYTES // 1_000_000),
            )
        return has_room


def stamp_of(path: Path) -> Stamp | None:
    """The size, and what else changes when a file is written or replaced. None if it is gone."""
    try:
        status = path.lstat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def read_source(path: Path) -> str:
    """The text, or nothing unless it is such as people edit: not binary, huge or minified."""
    try:
        if path.lstat().st_size > LARGEST_FILE:
            return ""
        text = decode(read_bytes(path.parent, path.name))
    except (OSError, UnreadableError):
        return ""
    return "" if max(map(len, text.splitlines()), default=0) > LONGEST_LINE else text


def _listed(folder: Path) -> Iterator[tuple[str, bool]]:
    """Each name, and whether it is a folder. Links are not followed."""
    try:
        with os.scandir(folder) as entries:
            for entry in islice(entries, MOST_FILES):
                yield entry.name, entry.is_dir(follow_symlinks=False)
    except OSError:
        return


def _has(hashes: "array[int]", wanted: int) -> bool:
    at = bisect_left(hashes, wanted)
    return at < len(hashes) and hashes[at] == wanted


def _hash(word: str) -> int:
    return hash(word) & 0xFFFF_FFFF
