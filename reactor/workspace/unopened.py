"""How a host lends files that are not open. They have no events, so nothing records them."""

from collections.abc import Mapping
from typing import Protocol

from reactor.languages import language_of
from reactor.text import Text
from reactor.workspace.events import Selection
from reactor.workspace.history import History
from reactor.workspace.settling import Settling
from reactor.workspace.snapshot import Snapshot


class Unopened(Protocol):
    def snapshots(self) -> Mapping[str, Snapshot]:
        """The few that the last edits may lead into. An unchanged file keeps its snapshot."""

    def current(self, uri: str) -> Snapshot | None:
        """One of the last `snapshots`, unless the file has since changed, gone or been opened."""


def snapshot_of(uri: str, content: str) -> Snapshot:
    language, text = language_of(uri), Text(content)
    history = History(Settling(text, language, 1))
    return Snapshot(uri, language, text, Selection(uri, 0, 0), history)
