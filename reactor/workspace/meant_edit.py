from functools import cached_property
from typing import Literal

from msgspec import Struct

from reactor.languages import language_of
from reactor.syntax.labels import pattern_of
from reactor.text import Edit
from reactor.workspace.steps import Step, steps_between

Status = Literal["typed", "accepted", "void"]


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
    status: Status = "typed"
    """A void edit teaches nothing: it was undone, is only formatting, or came from a tool."""
    _language: str | None = None

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """The changed lines and blocks. Several cursors give several."""
        return steps_between(self.before, self.after, self.offset)

    @cached_property
    def pattern(self) -> str | None:
        """`rename`, `typeChange`, `nullCheck`, `addParameter`, or None for any other edit."""
        return pattern_of(language_of(self.uri, self._language), self.before, self.after)

    @cached_property
    def inverse(self) -> Edit:
        return self.edit.shifted(-self.offset).invert(self.before).shifted(self.offset)
