"""The parts of LSP and of Copilot's extension that the server uses. Other fields are ignored."""

from collections.abc import Sequence
from typing import Any, TypeVar

from msgspec import Struct, ValidationError, convert

from reactor.jsonrpc import Notification, Request

T = TypeVar("T")

INLINE_EDIT = "textDocument/copilotInlineEdit"
INLINE_COMPLETION = "textDocument/inlineCompletion"
COMPLETION = "textDocument/completion"
ACCEPT = "github.copilot.didAcceptNextEditSuggestionItem"
REJECT = "github.copilot.didRejectNextEditSuggestionItem"
CODE_ACTION = "textDocument/codeAction"
RENAME_EDITS = "reactor/renameEdits"
HIDE = "reactor.hide"
SNOOZE = "reactor.snooze"
APPLY_ALL = "reactor.applyAll"
GO_TO = "reactor.goTo"
QUICK_FIX = "quickfix"
INCREMENTAL_SYNC = 2
EXPLICIT_TRIGGER = 1
AUTOMATIC_TRIGGER = 2
INCOMPLETE_LIST_TRIGGER = 3
EXIT_WITHOUT_SHUTDOWN = 1
_HINT_SEVERITY = 4
_ERROR_MESSAGE = 1


def params_of(message: Request | Notification, kind: type[T]) -> T:
    params = message.params
    if isinstance(params, dict):  # Lua has one empty table for `{}` and `[]`.
        params = {name: value for name, value in params.items() if value != []}
    try:
        return convert(params or {}, kind, strict=False)
    except UnicodeEncodeError:
        raise ValidationError("half of a surrogate pair is where no text belongs") from None


def complaint(predicate: str) -> Notification:
    message = f"reactor {predicate}"
    return Notification("window/showMessage", {"type": _ERROR_MESSAGE, "message": message})


class _Wire(Struct, frozen=True, rename="camel"):
    pass


class Position(_Wire, frozen=True):
    line: int
    character: int


class Range(_Wire, frozen=True):
    start: Position
    end: Position


class DocumentId(_Wire, frozen=True):
    uri: str
    version: int | None = None


class DocumentItem(_Wire, frozen=True):
    uri: str
    text: str
    language_id: str | None = None
    version: int | None = None


class ContentChange(_Wire, frozen=True):
    text: str
    range: Range | None = None


class Command(_Wire, frozen=True):
    command: str
    arguments: list[Any] | None = None
    title: str = ""


class ClientCapabilities(_Wire, frozen=True):
    experimental: Any = None
    text_document: Any = None
    window: Any = None
    workspace: Any = None

    def has(self, part: str, *path: str) -> bool:
        found = getattr(self, part)
        for name in path:
            found = found.get(name) if isinstance(found, dict) else None
        return found is not None and found is not False


class Folder(_Wire, frozen=True):
    uri: str


class FolderChanges(_Wire, frozen=True):
    added: tuple[Folder, ...] = ()
    removed: tuple[Folder, ...] = ()


class DidChangeFolders(_Wire, frozen=True):
    event: FolderChanges


class Initialize(_Wire, frozen=True):
    process_id: int | None = None
    root_uri: str | None = None
    workspace_folders: tuple[Folder, ...] | None = None
    capabilities: ClientCapabilities | None = None
    initialization_options: Any = None


class DidChangeConfiguration(_Wire, frozen=True):
    settings: Any = None


class DidOpen(_Wire, frozen=True):
    text_document: DocumentItem


class DidChange(_Wire, frozen=True):
    text_document: DocumentId
    content_changes: tuple[ContentChange, ...] = ()


class DidClose(_Wire, frozen=True):
    text_document: DocumentId


class DidSave(_Wire, frozen=True):
    text_document: DocumentId


class Focused(_Wire, frozen=True):
    uri: str = ""


class DidFocus(_Wire, frozen=True):
    text_document: Focused = Focused()


class Cancel(_Wire, frozen=True):
    id: int | str


class Trigger(_Wire, frozen=True):
    trigger_kind: int | None = None


class Ask(_Wire, frozen=True):
    text_document: DocumentId
    position: Position
    context: Trigger | None = None


class ActionContext(Trigger, frozen=True):
    only: tuple[str, ...] | None = None


class CodeActions(_Wire, frozen=True):
    text_document: DocumentId
    range: Range
    context: ActionContext | None = None


class Diagnostic(_Wire, frozen=True):
    range: Range
    message: str
    severity: int = _HINT_SEVERITY
    source: str = "reactor"


class TextEdit(_Wire, frozen=True):
    range: Range
    new_text: str


class InlineEdit(_Wire, frozen=True, omit_defaults=True):
    text_document: DocumentId
    range: Range
    text: str
    command: Command
    is_rename: bool = False


class DocumentEdit(_Wire, frozen=True):
    text_document: DocumentId
    edits: Sequence[TextEdit]


class RenameEdits(_Wire, frozen=True):
    message: str
    document_changes: Sequence[DocumentEdit] = ()
    unopened: Sequence[str] = ()


class InlineCompletion(_Wire, frozen=True):
    insert_text: str
    range: Range
    command: Command
