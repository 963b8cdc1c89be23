"""The recent history, as lines and blocks to learn from."""

import re
from functools import cached_property, lru_cache

from msgspec import Struct

from reactor.nes import Request
from reactor.text import Edit
from reactor.text.diff import differing_runs
from reactor.text.text import split_lines
from reactor.text.tokens import is_word, tokenize
from reactor.workspace import Snapshot, Step

LONGEST_STEP = 4_000
_WORD_START, _WORD_END = re.compile(r"\w{0,200}$"), re.compile(r"\w{0,200}")


class Swap(Struct, frozen=True):
    """One word in place of another. `at` is the new word's offset now, if it is still there."""

    old: str
    new: str
    at: int | None


class Example(Struct, frozen=True, dict=True):
    """One changed line, or one block of added or removed lines.

    Attributes:
        age: How many edits were made after it.
        accepted: Whether it was a suggestion.
        document: Its document as it is now, if that is open.
        later: What was done to the document since, if that is known.
    """

    uri: str
    step: Step
    age: int
    accepted: bool
    document: Snapshot | None
    later: list[Edit] | None

    @property
    def old(self) -> str:
        return self.step.old

    @property
    def new(self) -> str:
        return self.step.new

    @cached_property
    def lines(self) -> int:
        """How many lines it took or wrote, whichever is more."""
        return max(len(split_lines(self.old)), len(split_lines(self.new)))

    @cached_property
    def at(self) -> int | None:
        """Where the new lines begin now."""
        return self._now(self.step.start)

    @cached_property
    def swaps(self) -> tuple[Swap, ...]:
        found = (self._as_it_stands(*words) for words in _swapped_words(self.old, self.new))
        swaps = tuple(swap for swap in found if swap.old != swap.new)
        is_reordering = {swap.old for swap in swaps} == {swap.new for swap in swaps}
        return () if is_reordering else swaps

    @property
    def is_reverted(self) -> bool:
        """Whether a changed line is back as it was, as after a checkout."""
        if self.document is None or self.at is None or not (self.old and self.new):
            return False
        text = self.document.text
        start = text.line_span(self.at)[0]
        return text.value.startswith(self.old, start) and not text.value.startswith(self.new, start)

    def covers(self, offset: int) -> bool:
        """Whether an offset of today's text lies in the new lines."""
        return self.at is not None and 0 <= offset - self.at < len(self.new)

    @cached_property
    def later_changes(self) -> list[int]:
        """Where each change that was made since begins now."""
        starts: list[int] = []
        for edit in self.later or ():
            starts = [*map(edit.map_offset, starts), *(start for _, start, _ in edit.placed())]
        return starts

    def _now(self, offset: int) -> int | None:
        if self.later is None:
            return None
        for edit in self.later:
            offset = edit.map_offset(offset)
        return offset

    def _as_it_stands(self, old: str, new: str, column: int) -> Swap:
        """The user may have come back to finish the word, to mend a typo, or to choose another."""
        start = self.step.start + column
        at = self._now(start)
        if self.document is None or at is None:
            return Swap(old, new, None)
        text = self.document.text.value
        head, tail = _WORD_START.search(text, max(at - 200, 0), at), _WORD_END.match(text, at)
        word = head[0] + tail[0] if head and tail else ""
        at -= len(head[0]) if head else 0
        has_same_neighbours = self._now(start + len(new)) == at + len(word) and (
            self._now(start - 1) == at - 1
        )
        if word and (word[:2] == new[:2] or has_same_neighbours):
            return Swap(old, word, at)
        return Swap(old, new, None)


def examples_in(request: Request) -> list[Example]:
    """Newest first."""
    examples = []
    for age, meant in enumerate(reversed(request.history)):
        document = request.documents.get(meant.uri)
        later = document.history.edits_after(meant) if document else None
        examples += [
            Example(meant.uri, step, age, meant.status == "accepted", document, later)
            for step in meant.steps
            if len(step.old) + len(step.new) <= LONGEST_STEP and not step.is_formatting
        ]
    return [example for example in examples if not example.is_reverted]


@lru_cache(maxsize=1024)
def _swapped_words(old: str, new: str) -> tuple[tuple[str, str, int], ...]:
    if len(split_lines(old)) != 1 or len(split_lines(new)) != 1:
        return ()
    before, after = tokenize(old.strip()), tokenize(new.strip())
    indent = len(new) - len(new.lstrip())
    if len(before) == len(after) and all(
        a == b or (is_word(a) and is_word(b)) for a, b in zip(before, after, strict=True)
    ):
        pairs = [(n, n) for n in range(len(before)) if before[n] != after[n]]
    else:
        pairs = [(i, k) for i, j, k, m in differing_runs(before, after) if j - i == m - k == 1]
    return tuple(
        (before[i], after[k], indent + sum(map(len, after[:k])))
        for i, k in pairs
        if is_word(before[i]) and is_word(after[k])
    )
