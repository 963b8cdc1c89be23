"""Observable documents, and the history of what was meant by the keystrokes in them."""

from reactor.workspace.document import Document
from reactor.workspace.events import Change, Selection
from reactor.workspace.history import History
from reactor.workspace.meant_edit import MeantEdit
from reactor.workspace.snapshot import Snapshot
from reactor.workspace.steps import Step
from reactor.workspace.workspace import Workspace

__all__ = [
    "Change",
    "Document",
    "History",
    "MeantEdit",
    "Selection",
    "Snapshot",
    "Step",
    "Workspace",
]
