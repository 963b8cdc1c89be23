from msgspec import Struct

from reactor.nes.suggestion import Suggestion
from reactor.workspace import Selection


class Question(Struct, frozen=True):
    """What next, at this moment? Equal questions have equal answers.

    `revision` grows when a document opens, changes or closes, and with each accept or reject.
    """

    revision: int
    active: str | None
    selection: Selection | None
    cross_file: bool

    def differs_only_in_selection(self, other: "Question") -> bool:
        mine = self.revision, self.active, self.cross_file
        return mine == (other.revision, other.active, other.cross_file)


class Answer(Struct, frozen=True):
    question: Question
    suggestion: Suggestion | None
