from functools import cached_property
from typing import Literal

from msgspec import Struct

from reactor.syntax import language_of
from reactor.syntax.patterns import pattern_of
from reactor.text import Edit, Text
from reactor.text.tokens import without_blanks
from reactor.workspace.events import Change
from reactor.workspace.steps import Step, excerpts, steps_between


class MeantEdit(Struct, frozen=True, dict=True):
    """What a run of keystrokes came to. While it is being typed, each key revises it."""

    id: int
    """The serial number of its first change; revisions keep it."""
    uri: str
    time: float
    edit: Edit
    offset: int
    before: str
    after: str
    """The edited lines and a few around them, which begin at `offset`."""
    status: Literal["typed", "accepted", "void"] = "typed"
    """A void edit teaches nothing: it was undone, is only formatting, or came from a tool."""

    @staticmethod
    def of(id: int, base: Text, edit: Edit, last: Change) -> "MeantEdit":
        before, after, start = excerpts(base, edit)
        teaches = without_blanks(before) != without_blanks(after)
        return MeantEdit(
            id, last.uri, last.time, edit, start, before, after, "typed" if teaches else "void"
        )

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """The changed lines and blocks. Several cursors give several."""
        return steps_between(self.before, self.after, self.offset)

    @cached_property
    def pattern(self) -> str | None:
        """`rename`, `typeChange`, `nullCheck`, `addParameter`, or None for any other edit."""
        return pattern_of(language_of(self.uri), self.before, self.after)

    @cached_property
    def inverse(self) -> Edit:
        return self.edit.shifted(-self.offset).invert(self.before).shifted(self.offset)
