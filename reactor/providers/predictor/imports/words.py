"""The words that recent edits wrote into a document, and those that they took out."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from reactor.nes import Request
from reactor.providers.predictor.examples import LONGEST_STEP, Example
from reactor.workspace import Snapshot, syntax_of

_LONG = range(LONGEST_STEP + 1, 60_000)
_FREE_WORD = re.compile(r"(?<![\w$])(?<![^.]\.)[^\W\d][\w$]*|(?<![\w$])\$[\w$]*")


class Words:
    """Each word leads to the newest example that wrote it, or erased it."""

    def __init__(self, document: Snapshot, examples: Sequence[Example]) -> None:
        self.document = document
        self.examples = examples
        self.written: dict[str, Example] = {}
        self.erased: dict[str, Example] = {}
        for example in reversed(examples):
            written, erased = _difference(example.old, example.new)
            self.written.update(dict.fromkeys(written, example))
            self.erased.update(dict.fromkeys(erased, example))

    def may_be_unfinished(self, word: str) -> bool:
        """Whether the last edit wrote `word`, and has not gone past its end."""
        return word == self._at_caret and self.written.get(word) is self.examples[0]

    def may_come_back(self, word: str) -> bool:
        """Whether the user may be typing an erased word again."""
        start = self._at_caret
        return bool(start) and word.startswith(start) and self.may_be_unfinished(start)

    def replacement_of(self, word: str) -> str:
        return next((swap.new for swap in self.erased[word].swaps if swap.old == word), "")

    def is_replaced_by_unknown(self, word: str) -> bool:
        """Whether a name that stands nowhere else took its place, as when a rename begins."""
        new = self.replacement_of(word)
        return new.isidentifier() and len(syntax_of(self.document).offsets(new)) == 1

    @cached_property
    def _at_caret(self) -> str:
        edits = self.document.history.edits
        if self.examples[0].age or self.examples[0].accepted or not edits:
            return ""
        caret = edits[-1].edit.end + edits[-1].edit.growth
        found = re.search(r"[\w$]*\Z", self.document.text.value[max(caret - 80, 0) : caret])
        return found[0] if found else ""


def long_examples(request: Request) -> Iterator[Example]:
    """Blocks too long to be repeated. They still bring names in, or take them away."""
    for age, meant in enumerate(reversed(request.history)):
        document = request.documents.get(meant.uri)
        if document and len(meant.before) + len(meant.after) > _LONG.start:
            later = document.history.edits_after(meant)
            for step in meant.steps:
                if len(step.old) + len(step.new) in _LONG:
                    yield Example(meant.uri, step, age, False, document, later)


@lru_cache(maxsize=2048)
def _difference(old: str, new: str) -> tuple[frozenset[str], frozenset[str]]:
    before, after = frozenset(_FREE_WORD.findall(old)), frozenset(_FREE_WORD.findall(new))
    return after - before, before - after
