"""Keeps a session's indexes up to date, in short turns between its requests."""

from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, NamedTuple

from reactivex import abc

from reactor.index.files import FileIndex
from reactor.index.sources import IgnoredFiles, is_generated, is_vendored
from reactor.project.uris import real_path
from reactor.runtime.actor import Actor
from reactor.streams.clock import seconds_now
from reactor.workspace import Change, Selection, Snapshot, Workspace
from reactor.workspace.events import Closed, Event, Opened

if TYPE_CHECKING:
    from reactor.index.corpus import Corpus
    from reactor.index.open_documents import OpenDocuments
    from reactor.index.tokens import TokenIndex

BYTES_IN_A_TURN = 30_000

_PAUSE = 0.0005
_RIGHT_OF_WAY = 0.03
_TRUSTED_FOR = 30.0


class Status(NamedTuple):
    """Says how far the index of the folders has come."""

    files: int
    is_done: bool
    is_full: bool


class Index:
    """Knows the words of the files in some folders and, once asked to, their tokens too.

    It uses the session's scheduler and no thread, which would fight requests for the interpreter.

    Attributes:
        files: Says which files hold a word.
        tokens: Says where a run of tokens occurs. It is None until `keep_tokens` is called.
        progress: Gives the status after each turn in which the folders are first read.
    """

    def __init__(self, workspace: Workspace, scheduler: abc.SchedulerBase) -> None:
        self.files = FileIndex(workspace.is_secret)
        self.tokens: TokenIndex | None = None
        self.progress = Actor[Status]()
        self._workspace, self._scheduler = workspace, scheduler
        self._open: OpenDocuments | None = None
        self._reading: Iterator[None] | None = None
        self._ignored = IgnoredFiles(())
        self._turn: abc.DisposableBase | None = None
        self._is_first_reading = self._is_closed = False
        self._rests_until = self._swept_at = 0.0
        workspace.events.subscribe(self._take_in)

    def cover(self, folders: Iterable[Path]) -> None:
        """Indexes these resolved folders, and no others."""
        if self.tokens:
            self._use(type(self.tokens)())
        self.files.cover(folders, self.tokens)
        self._is_first_reading, self._swept_at = bool(self.files.roots), self._now()
        self._reconsider_ignored()
        self._resume()

    def keep_tokens(self, tokens: "TokenIndex | None" = None) -> "OpenDocuments":
        """Starts to index tokens, in a new index or in one that already holds some files."""
        if self._open is None:
            from reactor.index.tokens import TokenIndex  # numpy is slow to import.

            self._use(TokenIndex() if tokens is None else tokens)
            if self.files.roots:
                self.cover(self.files.roots)
        assert self._open
        return self._open

    def corpus(self, document: Snapshot) -> "Corpus":
        """Gives all that a completion at the document's cursor may draw on."""
        open_documents = self.keep_tokens()
        self.give_way()
        self.sweep_if_due()
        return open_documents.corpus(
            document.uri, document.text, document.selection.end, self._now()
        )

    def are_current(self, paths: Iterable[PurePath]) -> bool:
        """Tells whether these files are still as they were read, and forgets those that are not."""
        stale = [path for path in paths if not self.files.is_current(Path(path))]
        if stale:
            self._resume()
        return not stale

    def ignored_among(self, uris: Iterable[str]) -> set[str]:
        """Gives the documents that are ignored files. An index that is not in use knows of none."""
        return set(filter(self._is_ignored, uris)) if self.files.roots or self.tokens else set()

    def notice(self, path: Path) -> None:
        """Takes note that something was created, changed or deleted at `path`."""
        if path.name == ".gitignore":
            self._reconsider_ignored()
        if self.files.roots:
            self.files.is_current(path)
            self.files.notice(path)
            self._resume()

    def sweep_if_due(self) -> None:
        """Looks at every file again now and then, since editors miss changes or report none."""
        if not self._turn and self._now() - self._swept_at >= _TRUSTED_FOR:
            self._swept_at = self._now()
            self.files.doubt_everything()
            self._resume()

    def catch_up(self) -> None:
        """Takes one turn now, if there is work to do."""
        if self._turn:
            self._read_files()

    def give_way(self) -> None:
        """Rests for a moment, because a request is being answered."""
        self._rests_until = self._now() + _RIGHT_OF_WAY

    def close(self) -> None:
        self._is_closed = True
        if self._turn:
            self._turn.dispose()
        self.progress.stop()

    def _use(self, tokens: "TokenIndex") -> None:
        from reactor.index.open_documents import OpenDocuments

        self.tokens, self._open = tokens, OpenDocuments(self._workspace, tokens, self._is_shared)
        self._reading = self._open.reading()
        self._resume()

    def _is_ignored(self, uri: str) -> bool:
        """Tells whether a document is a file that ignore rules name, or that a tool installed."""
        path = real_path(uri)
        return path is not None and path in self._ignored

    def _is_shared(self, uri: str) -> bool:
        path = real_path(uri) or PurePath(uri)
        text = self._workspace.documents[uri].text.value
        return not (
            self._is_ignored(uri)
            or (isinstance(path, Path) and self._workspace.is_secret(path.as_uri()))
            or is_vendored(path, self.files.roots)
            or is_generated(path, text)
        )

    def _reconsider_ignored(self) -> None:
        self._ignored = IgnoredFiles(self.files.roots)
        if self._open:
            self._open.outdate()

    def _take_in(self, event: Event) -> None:
        if self._open and isinstance(event, Change):
            self._open.note_change(event)
        elif self._open and isinstance(event, Opened):
            self._open.outdate()
            self._reading = self._open.reading()
            self._resume()
        elif self._open and isinstance(event, Closed):
            self._open.forget(event.uri)
        if self.files.roots and (path := real_path(event.uri)):
            if isinstance(event, Closed):  # It may have been saved, and not every editor says so.
                self.notice(path)
            elif isinstance(event, Selection | Change) or not self._workspace.active:
                self._focus(path.parent)

    def _focus(self, folder: Path) -> None:
        if self.files.focus(folder) and self.files.has_left_out(folder):
            self.cover(self.files.roots)

    def _resume(self) -> None:
        if not (self._turn or self._is_closed):
            self._turn = self._scheduler.schedule(self._work)

    def _work(self, *_: object) -> None:
        self._turn = None
        rest = self._rests_until - self._now()
        if rest > 0 or self._take_turn():
            self._turn = self._scheduler.schedule_relative(max(rest, _PAUSE), self._work)
        elif self.files.is_full and self.tokens and self.tokens.is_mostly_removed:
            self.cover(self.files.roots)

    def _take_turn(self) -> bool:
        """Does a little work, and says whether there is more."""
        if self._reading:
            if next(self._reading, self) is self:
                self._reading = None
            return True
        has_more = self._read_files()
        if self._is_first_reading:
            self._is_first_reading = has_more
            self.progress.tell(Status(self.files.files, not has_more, self.files.is_full))
        return has_more

    def _read_files(self) -> bool:
        rule_changes = self.files.rule_changes
        has_more = self.files.work(BYTES_IN_A_TURN)
        if self.files.rule_changes != rule_changes:
            self._reconsider_ignored()
        return has_more

    def _now(self) -> float:
        return seconds_now(self._scheduler)
