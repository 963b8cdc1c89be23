"""The parts of LSP's diagnostics and code actions that we read."""

from typing import Any
from urllib.parse import unquote

from msgspec import Struct, ValidationError, convert

from reactor.providers.diagnostics.fixes import Diagnostic, Fix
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


def diagnostic_from(raw: object, text: Text) -> Diagnostic | None:
    try:
        diagnostic = convert(raw, _Diagnostic)
    except ValidationError:
        return None
    start, end = diagnostic.range.offsets(text)
    return Diagnostic(start, end, (), unused=_UNNECESSARY in (diagnostic.tags or ()))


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
    is_quick_fix = (action.kind or "quickfix").startswith("quickfix") and not action.disabled
    if not is_quick_fix or unquote(target) != unquote(uri):
        return None
    return Fix(action.title, edit.trimmed(text.value), preferred=bool(action.is_preferred))
