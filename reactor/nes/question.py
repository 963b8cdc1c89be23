from msgspec import Struct

from reactor.nes.suggestion import Suggestion
from reactor.workspace import Selection


class Question(Struct, frozen=True):
    """What next, at this moment? Equal questions have equal answers.

    `revision` grows when a document opens, changes or closes, and with each reject.
    """

    revision: int
    active: str | None
    selection: Selection | None
    cross_file: bool

    def differs_only_in_selection(self, other: "Question") -> bool:
        mine = self.revision, self.active, self.cross_file
        return mine == (other.revision, other.active, other.cross_file)


class Answer(Struct, frozen=True):
    """A suggestion, or the reason for silence."""

    question: Question
    found: Suggestion | str
