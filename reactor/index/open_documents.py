"""Keeps the tokens of a workspace's open documents, and of the text just deleted from them."""

import re
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import PurePath
from typing import NamedTuple

from reactor.index.buffer import EMPTY, Buffer
from reactor.index.corpus import Corpus, Part
from reactor.index.tokens import OPEN_TOKENS, TokenIndex
from reactor.index.vocabulary import LONGEST_LINE
from reactor.project.uris import real_path
from reactor.text import Text
from reactor.workspace import Change, Workspace

LONGEST_WHOLE = 150_000
"""Of a longer document, only the characters within `_REACH` of the cursor are used."""
DELETED_FOR = 300.0

_REACH = 25_000
_MOST_OWN_TOKENS = OPEN_TOKENS - 1_000
_MOST_OTHERS = 24
_MOST_DELETIONS = 16
_LONGEST_DELETION = 10_000
_READ_FOR_A_REQUEST = 20_000
_LINES_BEFORE_A_DELETION = 2
_SEVERAL_WORDS = re.compile(r"\w\W+\w+\W+\w")


class _Deletion(NamedTuple):
    uri: str
    time: float
    buffer: Buffer


class OpenDocuments:
    """Tokenizes a document only when it is needed, and then only the lines that have changed.

    Args:
        is_shared: Tells whether a document's text may be offered in other documents.
    """

    def __init__(
        self, workspace: Workspace, index: TokenIndex, is_shared: Callable[[str], bool]
    ) -> None:
        self._workspace, self._index, self._is_shared = workspace, index, is_shared
        self._buffers: dict[str, tuple[Text | None, Buffer]] = {}
        """The document that was last typed in comes last."""
        self._edited: set[str] = set()
        self._deletions = deque[_Deletion](maxlen=_MOST_DELETIONS)
        self._corpus: tuple[object, Corpus] | None = None
        self._typing_in: str | None = None
        self._written = 0
        """Counts the characters that have been written, as a clock that stops with the user."""

    def note_change(self, change: Change) -> None:
        self._edited.add(change.uri)
        if change.uri != self._typing_in:
            self.outdate()
        part, *others = change.edit.replacements
        self._written += min(len(part.text), LONGEST_LINE)
        if (
            not (others or change.origin == "tool" or self._workspace.is_secret(change.uri))
            and part.end - part.start <= _LONGEST_DELETION
            and _SEVERAL_WORDS.search(change.before.value, part.start, part.end)
        ):
            self._keep_deleted(change, part.start, part.end)

    def forget(self, uri: str) -> None:
        self._buffers.pop(uri, None)
        self._edited.discard(uri)
        kept = [deletion for deletion in self._deletions if deletion.uri != uri]
        self._deletions = deque(kept, maxlen=_MOST_DELETIONS)
        self.outdate()

    def outdate(self) -> None:
        """Makes the next corpus a new one."""
        self._corpus = None

    def reading(self) -> Iterator[None]:
        """Tokenizes the documents that are new, pausing after each small step."""
        for uri in self._nearest(None):
            document = self._workspace.documents.get(uri)
            if document and uri not in self._buffers:
                self._is_shared(uri)  # It reads ignore rules, which a key should not wait for.
                text, buffer = document.text, None
                lines = _lines_of(text, document.selection.end)
                for buffer in EMPTY.updating(lines, 0, self._index.vocabulary):  # noqa: B007
                    yield
                if buffer and self._workspace.documents.get(uri) is document:
                    self._buffers = {uri: (text, buffer), **self._buffers}
                    self.outdate()

    def corpus(self, uri: str, text: Text, cursor: int, now: float) -> Corpus:
        """Gives the corpus for the cursor's line, which is the same while only that line changes."""
        while self._deletions and now - self._deletions[0].time > DELETED_FOR:
            self._deletions.popleft()
            self.outdate()
        start, end = text.line_span(cursor)
        reach = len(text) if len(text) <= LONGEST_WHOLE else _REACH
        above, below = text.value[max(start - reach, 0) : start], text.value[end : end + reach]
        key = uri, above, below, self._index.revision
        if not self._corpus or self._corpus[0] != key:
            self._typing_in = uri
            self._corpus = key, self._new_corpus(uri, _split(above), below.splitlines())
        return self._corpus[1]

    def _new_corpus(self, uri: str, above: list[str], below: list[str]) -> Corpus:
        _, buffer = self._buffers.pop(uri, (None, EMPTY))
        now, vocabulary = self._written, self._index.vocabulary
        while len((buffer := buffer.updated(above + below, now, vocabulary)).codes) > (
            _MOST_OWN_TOKENS
        ):
            above, below = above[(len(above) + 1) // 2 :], below[: len(below) // 2]
        self._buffers[uri] = None, buffer
        deleted = [
            Part(_path_of(deletion.uri), deletion.buffer, is_deleted=True)
            for deletion in self._deletions
            if deletion.uri == uri or self._is_shared(deletion.uri)
        ]
        parts = [Part(_path_of(uri), buffer), *deleted, *self._others(uri)]
        return Corpus(self._index, parts, len(above), list(map(_path_of, self._edited)), now)

    def _others(self, own: str) -> Iterator[Part]:
        """Yields the other documents that are tokenized already, or are quick to tokenize."""
        room = _READ_FOR_A_REQUEST
        for uri in filter(self._is_shared, self._nearest(own)):
            document = self._workspace.documents[uri]
            text, buffer = self._buffers.get(uri, (None, EMPTY))
            if text is not document.text:
                if buffer is EMPTY and len(document.text) > room:
                    continue
                room -= len(document.text) if buffer is EMPTY else 0
                lines = _lines_of(document.text, document.selection.end)
                buffer = buffer.updated(lines, self._written, self._index.vocabulary)
                self._buffers = {uri: (None, EMPTY), **self._buffers} | {
                    uri: (document.text, buffer)
                }
            yield Part(_path_of(uri), buffer)

    def _nearest(self, own: str | None) -> list[str]:
        """Gives the documents that were last typed in, and then those that were last opened."""
        typed_in = [uri for uri in reversed(self._buffers) if uri in self._edited]
        uris = dict.fromkeys([*typed_in, *reversed(list(self._workspace.documents))])
        wanted = (uri for uri in uris if uri != own and not self._workspace.is_secret(uri))
        return [uri for uri, _ in zip(wanted, range(_MOST_OTHERS), strict=False)]

    def _keep_deleted(self, change: Change, start: int, end: int) -> None:
        """Keeps the deleted text with the start of its line, and the lines that led up to it."""
        text = change.before
        first = text.line_start(max(text.line_at(start) - _LINES_BEFORE_A_DELETION, 0))
        last = min(text.line_span(end - 1)[1], end + _LONGEST_DELETION)
        lines = _split(text.value[max(first, start - _LONGEST_DELETION) : last])
        buffer = EMPTY.updated(lines, 0, self._index.vocabulary)
        buffer.edited_at[:] = self._written
        self._deletions.append(_Deletion(change.uri, change.time, buffer))
        self.outdate()


def _lines_of(text: Text, cursor: int) -> list[str]:
    reach = len(text) if len(text) <= LONGEST_WHOLE else _REACH
    return _split(text.value[max(cursor - reach, 0) : cursor + reach])


def _split(text: str) -> list[str]:
    return text.removeprefix("\ufeff").splitlines()


def _path_of(uri: str) -> PurePath:
    return real_path(uri) or PurePath(uri)
