"""What a host does to a session: enough to do it all again."""

from msgspec import Struct

from reactor.text import Edit
from reactor.workspace import Change, Selection, Workspace
from reactor.workspace.events import Closed, Event, Opened, Origin


class _Input(Struct, frozen=True, tag=str.lower, omit_defaults=True):
    time: float


class Open(_Input, frozen=True):
    uri: str
    language: str
    text: str


class Apply(_Input, frozen=True, tag="change"):
    uri: str
    edit: Edit
    origin: Origin | None = None


class Select(_Input, frozen=True):
    uri: str
    start: int
    end: int


class Close(_Input, frozen=True):
    uri: str


class Ask(_Input, frozen=True):
    explicit: bool
    cross_file: bool


class Cancel(_Input, frozen=True):
    """The pending asks were withdrawn, or overtaken by one in a secret file."""


class Accept(_Input, frozen=True):
    """The host said so. The edit itself is a change like any other."""

    uri: str
    edit: Edit


class Reject(_Input, frozen=True):
    uri: str
    edit: Edit


Input = Open | Apply | Select | Close | Ask | Cancel | Accept | Reject


def input_behind(event: Event, workspace: Workspace, time: float) -> Input | None:
    if workspace.is_secret(event.uri):
        return None
    match event:
        case Opened(uri, language, text):
            return Open(time, uri, language, text)
        case Change():
            return Apply(time, event.uri, event.edit, event.origin)
        case Selection(uri, start, end):
            return Select(time, uri, start, end)
        case Closed(uri):
            return Close(time, uri)
    return None
