"""What a provider sees of a document."""

from msgspec import Struct

from reactor.text import Text
from reactor.workspace.events import Selection
from reactor.workspace.history import History


class Snapshot(Struct, frozen=True):
    """A document at one moment: its `uri`, `language`, `text`, `selection` and `history`."""

    uri: str
    language: str
    text: Text
    selection: Selection
    history: History

    def __repr__(self) -> str:
        return f"<Snapshot {self.uri} {self.language}, {len(self.text)} characters>"
