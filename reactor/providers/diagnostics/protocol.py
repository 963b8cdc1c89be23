"""The parts of LSP's diagnostics and code actions that we read."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from msgspec import Struct, convert

from reactor.providers.diagnostics.fixes import Diagnostic, Fix, Focus
from reactor.text import Edit, Replacement, Text

CAPABILITIES = {
    "textDocument": {
        "diagnostic": {},
        "publishDiagnostics": {
            "versionSupport": True,
            "dataSupport": True,
            "tagSupport": {"valueSet": [1]},
        },
        "codeAction": {
            "codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}},
            "isPreferredSupport": True,
        },
    }
}
_UNNECESSARY = 1
_MOST_LOCATED = 50
_DRIVE = re.compile(r"^file:///[A-Z]:")


class _Position(Struct):
    line: int
    character: int


class _Range(Struct):
    start: _Position
    end: _Position

    def offsets(self, text: Text) -> tuple[int, int]:
        start, end = (text.offset(at.line, at.character) for at in (self.start, self.end))
        return start, end


class _Diagnostic(Struct):
    range: _Range
    tags: list[int] | None = None


class _TextEdit(Struct, rename="camel"):
    range: _Range
    new_text: str


class _Identifier(Struct):
    uri: str


class _DocumentEdit(Struct, rename="camel"):
    text_document: _Identifier
    edits: list[_TextEdit]


class _WorkspaceEdit(Struct, rename="camel"):
    changes: dict[str, list[_TextEdit]] | None = None
    document_changes: list[_DocumentEdit] | None = None


class _CodeAction(Struct, rename="camel"):
    title: str
    edit: _WorkspaceEdit
    kind: str | None = None
    is_preferred: bool | None = None
    disabled: Any = None


def key_of(uri: str) -> str:
    """The same for each spelling of a URI: servers quote, and write drive letters, as they like."""
    return _DRIVE.sub(lambda drive: drive[0].lower(), unquote(uri))


def faults_in(items: list[Any], focus: Focus) -> Iterator[tuple[Diagnostic, Any]]:
    """The well-formed diagnostics that matter now, nearest first, each with its item."""
    parsed = []
    for item in items:
        with suppress(ValueError):
            parsed.append((convert(item, _Diagnostic), item))
    # Lines come first, since an offset costs a pass over its line, which may be very long.
    near = focus.nearest(parsed, lambda it: (it[0].range.start.line, it[0].range.end.line))
    for each, item in near[:_MOST_LOCATED]:
        start, end = each.range.offsets(focus.document.text)
        diagnostic = Diagnostic(start, end, (), unused=_UNNECESSARY in (each.tags or ()))
        if not focus.is_too_soon(diagnostic):
            yield diagnostic, item


def fix_from(raw: object, uri: str, text: Text) -> Fix | None:
    """None for anything but a well-formed quick fix that edits this document alone."""
    try:
        action = convert(raw, _CodeAction)
        whole = action.edit
        changes = [(each.text_document.uri, each.edits) for each in whole.document_changes or ()]
        [(target, edits)] = changes or (whole.changes or {}).items()
        edit = Edit.of(Replacement(*each.range.offsets(text), each.new_text) for each in edits)
    except ValueError:
        return None
    is_quick_fix = (action.kind or "quickfix").partition(".")[0] == "quickfix"
    if not is_quick_fix or action.disabled or key_of(target) != key_of(uri):
        return None
    return Fix(action.title, edit.trimmed(text.value), preferred=bool(action.is_preferred))
