"""Reads the files of some folders, nearest first, and notes which words each one holds."""

import logging
import os
import re
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from heapq import heapify, heappop, heappush
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from reactor.index.sources import is_generated, is_vendored
from reactor.project.files import UnreadableError, decode, read_bytes
from reactor.project.ignores import Ignores
from reactor.project.listing import belongs_to_a_tool
from reactor.syntax.files import agreement

if TYPE_CHECKING:
    from reactor.index.tokens import TokenIndex

MOST_FILES = 20_000
MOST_FOLDERS = 10_000
MOST_BYTES = 64_000_000
LARGEST_FILE = 250_000
LONGEST_LINE = 5_000

WORD = re.compile(r"[^\W\d]\w*")

_COST_OF_A_LOOK = 1_000
"""Work is counted in bytes read, and this many take about as long as a look at one name."""
_CHARACTERS_IN_A_STEP = 8_000
_WORD_END = re.compile(r"\W|$")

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


class _Task(NamedTuple):
    """A folder to list, or whose files to read. The least comes first."""

    distance: tuple[int, bool, int]
    path: Path
    reads_files: bool


class FileIndex:
    """Keeps hashes of each file's words, and passes its text on to a `TokenIndex` if there is one.

    It reads only inside `work`, a little at a time.

    Attributes:
        revision: Grows whenever `holding` may give another answer.
        files: How many files it has looked at.
        rule_changes: How often it has found that a folder's ignore rules had changed.
        is_full: Whether it has left out a file because of a limit.
    """

    def __init__(self, is_secret: Callable[[str], bool]) -> None:
        self.roots: list[Path] = []
        self.tokens: TokenIndex | None = None
        self.revision = self.rule_changes = self.files = self._bytes = 0
        self.is_full = False
        self._is_secret = is_secret
        self._focus: tuple[str, ...] = ()
        self._folders: dict[Path, _Folder] = {}
        self._unread: dict[Path, list[str]] = {}
        self._cut_short: set[Path] = set()
        self._tasks: list[_Task] = []
        self._waiting: set[tuple[Path, bool]] = set()
        self._steps: Iterator[int] = iter(())

    def cover(self, roots: Iterable[Path], tokens: "TokenIndex | None") -> None:
        """Starts afresh on these resolved folders."""
        self.roots, self.tokens = list(roots), tokens
        self._folders, self._unread, self._cut_short = {}, {}, set()
        self._tasks, self._waiting, self._steps = [], set(), iter(())
        self.files = self._bytes = 0
        self.is_full = False
        self.revision += 1
        self.doubt_everything()

    def focus(self, folder: Path) -> bool:
        """Makes the files nearest to `folder` the next to be read, and says if that is news."""
        if is_news := folder.parts != self._focus:
            self._focus = folder.parts
            self._tasks = [self._task(*waiting) for waiting in self._waiting]
            heapify(self._tasks)
        return is_news

    def has_left_out(self, folder: Path) -> bool:
        """Tells whether a limit kept it from reading any of `folder`."""
        return folder in self._cut_short or (
            folder not in self._folders and not self._cut_short.isdisjoint(folder.parents)
        )

    def notice(self, path: Path) -> None:
        """Takes note that something was created, changed or deleted at `path`."""
        known = (it for it in path.parents if it in self._folders or it in self.roots)
        if folder := next(known, None):
            self._add_task(folder)

    def doubt_everything(self) -> None:
        for folder in (*self.roots, *self._folders):
            self._add_task(folder)

    def is_current(self, path: Path) -> bool:
        """Tells whether a file is still as it was read. If not, it is forgotten and read again."""
        folder = self._folders.get(path.parent)
        if folder and (entry := folder.files.get(path.name)) and entry.stamp != stamp_of(path):
            self._forget_file(folder, path)
            self.notice(path)
            return False
        return True

    def work(self, budget: int) -> bool:
        """Reads about `budget` bytes, and says whether there is more to do."""
        while budget > 0:
            if (cost := next(self._steps, None)) is not None:
                budget -= cost
            elif self._tasks:
                _, path, reads_files = heappop(self._tasks)
                self._waiting.remove((path, reads_files))
                self._steps = self._reading(path) if reads_files else self._listing(path)
            elif self.tokens is not None and not self.tokens.is_sorted:
                self._steps = self.tokens.sort()
            else:
                return False
        return True

    def holding(self, word: str) -> Iterator[tuple[Path, dict[str, Entry]]]:
        """Yields, by folder and name, the files that had `word` when they were last read."""
        wanted = _hash(word)
        for path, folder in self._folders.items():
            if found := {name: it for name, it in folder.files.items() if _has(it.hashes, wanted)}:
                yield path, found

    def _add_task(self, path: Path, *, reads_files: bool = False) -> None:
        if (path, reads_files) not in self._waiting:
            self._waiting.add((path, reads_files))
            heappush(self._tasks, self._task(path, reads_files))

    def _task(self, path: Path, reads_files: bool) -> _Task:
        """The folders on the way to the focus are listed first, and then it spreads out."""
        shared = agreement(path.parts, self._focus)
        is_on_the_way = shared == len(path.parts) and not reads_files
        up = 0 if is_on_the_way else len(self._focus) - shared
        return _Task((up, not is_on_the_way, len(path.parts)), path, reads_files)

    def _ignores_in(self, path: Path) -> Ignores | None:
        """Gives None if the folder has left the workspace while it waited."""
        if path in self.roots:
            return Ignores.above(path).entering(path)
        parent = self._folders.get(path.parent)
        return parent.ignores.entering(path) if parent and path.name in parent.folders else None

    def _listing(self, path: Path) -> Iterator[int]:
        """Brings one folder's names up to date, and yields the cost of each step."""
        before, ignores = self._folders.get(path), self._ignores_in(path)
        if ignores is None or not (
            before or self._has_room(path, len(self._folders) < MOST_FOLDERS)
        ):
            return
        folder = self._folders.setdefault(path, _Folder(ignores, {}, set()))
        has_new_rules = not before or before.ignores != ignores
        self.rule_changes += bool(before and has_new_rules)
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
            elif not belongs_to_a_tool(child):
                folders.add(name)
                if not is_known and self._has_room(child, len(self._tasks) < 2 * MOST_FOLDERS):
                    self._add_task(child)
        for name in folder.files.keys() - files:
            self._forget_file(folder, path / name)
        for name in folder.folders - folders:
            self._forget_folder(path / name)
        self._folders[path] = _Folder(ignores, folder.files, folders)
        self._unread[path] = sorted(files)
        self._add_task(path, reads_files=True)

    def _reading(self, path: Path) -> Iterator[int]:
        """Reads those of a folder's files that have changed, and yields the cost of each step."""
        names, folder = self._unread.pop(path), self._folders.get(path)
        for file in (path / name for name in names) if folder else ():
            assert folder
            yield _COST_OF_A_LOOK
            stamp, known = stamp_of(file), folder.files.get(file.name)
            if not known or known.stamp != stamp:
                self._forget_file(folder, file)
                if stamp and self._has_room(
                    path, self.files < MOST_FILES and self._bytes < MOST_BYTES
                ):
                    yield from self._adding(folder, file, stamp)

    def _adding(self, folder: _Folder, path: Path, stamp: Stamp) -> Iterator[int]:
        text = "" if self._is_secret(path.as_uri()) else read_source(path)
        words, start = set[str](), 0
        while start < len(text):
            found = _WORD_END.search(text, min(start + _CHARACTERS_IN_A_STEP, len(text)))
            end = found.start() if found else len(text)
            words.update(WORD.findall(text, start, end))
            yield end - start
            start = end
        entry = Entry(stamp, stamp[0] if text else 0, array("I", sorted(map(_hash, words))))
        tokens = self.tokens
        if (
            tokens is not None
            and text
            and not (is_vendored(path, self.roots) or is_generated(path, text))
            and self._has_room(path.parent, tokens.has_room(len(text)))
        ):
            yield from tokens.add(path, text)
        folder.files[path.name] = entry
        self._count(entry, 1)

    def _forget_file(self, folder: _Folder, path: Path) -> None:
        if entry := folder.files.pop(path.name, None):
            self._count(entry, -1)
            if self.tokens is not None:
                self.tokens.remove(path)

    def _forget_folder(self, path: Path) -> None:
        if path not in self.roots and (folder := self._folders.pop(path, None)):
            for name in list(folder.files):
                self._forget_file(folder, path / name)
            for name in folder.folders:
                self._forget_folder(path / name)

    def _count(self, entry: Entry, sign: int) -> None:
        self.files += sign
        self._bytes += sign * entry.size
        self.revision += 1

    def _has_room(self, folder: Path, has_room: bool) -> bool:
        if not has_room:
            if not self.is_full:
                _log.warning(
                    "the workspace is too large to index whole: only the nearest files are"
                )
            self.is_full = True
            self._cut_short.add(folder)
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
    return "" if is_minified(text) else text


def is_minified(text: str) -> bool:
    return max(map(len, text.splitlines()), default=0) > LONGEST_LINE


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
