"""Keeps a session's documents in step with an editor's, and translates between their positions."""

from reactor.lsp import protocol
from reactor.session import Session
from reactor.text import Edit, Text, diff
from reactor.workspace import Document
from reactor.workspace.unopened import Unopened


class Documents:
    """Messages about a document that is not open are ignored: editors send them routinely."""

    def __init__(self, session: Session, unopened: Unopened) -> None:
        self._session, self._unopened = session, unopened
        self._versions: dict[str, int] = {}

    def open(self, params: protocol.DidOpen) -> None:
        item = params.text_document
        self._versions[item.uri] = item.version or 0
        self._session.open(item.uri, item.text, language=item.language_id or None)

    def change(self, params: protocol.DidChange) -> None:
        uri, version = params.text_document.uri, params.text_document.version
        if (document := self._session.documents.get(uri)) is None:
            return
        if version is not None:
            self._versions[uri] = version
        if edit := _composed(params.content_changes, document.text):
            document.apply(edit)

    def close(self, params: protocol.DidClose) -> None:
        uri = params.text_document.uri
        if (document := self._session.documents.get(uri)) is not None:
            document.close()
        self._versions.pop(uri, None)

    def focus(self, params: protocol.DidFocus) -> None:
        if (document := self._session.documents.get(params.text_document.uri)) is not None:
            document.select(document.selection.start, document.selection.end)

    def select(self, uri: str, cursor: protocol.Position) -> Document | None:
        """Make a document the active one, and give it."""
        if (document := self._session.documents.get(uri)) is not None:
            document.select(_offset(document.text, cursor))
        return document

    def inline_edit(self, uri: str, edit: Edit, command: protocol.Command) -> protocol.InlineEdit:
        """`edit` as one replacement, since most editors apply only the first.

        A file that is not open has no version.
        """
        source = self._session.documents.get(uri) or self._unopened.current(uri)
        if source is None:
            raise LookupError(f"{uri} has just changed on disk")
        text = source.text
        whole = edit.as_one(text.value)
        start, end, new = whole.start, whole.end, whole.text
        # LSP has no position between a CR and its LF.
        if _parts_line_end(text, start):
            start, new = start - 1, "\r" + new
        if _parts_line_end(text, end):
            end, new = end + 1, new + "\n"
        span = protocol.Range(_position(text, start), _position(text, end))
        target = protocol.DocumentId(uri, self._versions.get(uri))
        return protocol.InlineEdit(target, span, new, command)


def _composed(changes: tuple[protocol.ContentChange, ...], text: Text) -> Edit:
    """One edit for changes that each refer to the text as the one before left it."""
    if not changes:
        return Edit()
    whole = last = _edit(changes[0], text)
    for change in changes[1:]:
        text = text.apply(last)
        last = _edit(change, text)
        whole = whole.then(last)
    return whole


def _edit(change: protocol.ContentChange, text: Text) -> Edit:
    if change.range is None:
        return diff(text.value, change.text)
    start, end = sorted((_offset(text, change.range.start), _offset(text, change.range.end)))
    return Edit.replace(start, end, change.text)


def _offset(text: Text, position: protocol.Position) -> int:
    return text.offset(position.line, position.character)


def _position(text: Text, offset: int) -> protocol.Position:
    return protocol.Position(*text.position(offset))


def _parts_line_end(text: Text, offset: int) -> bool:
    return offset > 0 and text.value.startswith("\r\n", offset - 1)
