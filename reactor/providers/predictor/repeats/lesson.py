"""The examples that made one and the same change, and what they say about another place."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from rapidfuzz.distance import Indel

from reactor.nes import Request
from reactor.providers.predictor.budget import is_too_large
from reactor.providers.predictor.candidate import REFACTORINGS, Candidate
from reactor.providers.predictor.examples import Example
from reactor.providers.predictor.repeats.naming import WORD
from reactor.providers.predictor.repeats.shelf import LONGEST_LINE, Line
from reactor.syntax.table import Role
from reactor.text import Edit
from reactor.text.text import split_lines

_MOST_LESSONS = 12
_MOST_LESSONS_IN_ALL = 400
_MOST_LINES = 30
_BASE_RATE = 0.1
_NEARBY_LINES, _NEARBY_TEXT = 25, 800

likeness = Indel.normalized_similarity


class Lesson:
    def __init__(self, examples: list[Example], is_moved: bool, is_rename: bool) -> None:
        self.is_rename = is_rename
        """Whether it only puts names in place of ones whose declarations were renamed."""
        self.examples, self.newest, self.is_moved = examples, examples[0], is_moved
        self.old, self.new = split_lines(self.newest.old), split_lines(self.newest.new)
        self.above = [line.strip() for line in reversed(self.newest.step.above)]
        self.below = [line.strip() for line in self.newest.step.below]

    def candidate(
        self, kind: str, rule: str, line: Line, span: range, edit: Edit, **evidence: float
    ) -> Candidate:
        """A repeat that changes the lines in `span`, which is empty for an insertion."""
        evidence |= self._evidence | self.surroundings(line, span)
        evidence["copies"] = len(line.page.numbers[line.content])
        evidence["is_in_same_document"] = line.page.uri == self.newest.uri
        if added := set(WORD.findall("".join(part.text for part in edit.replacements))):
            nearby = "".join(
                line.page.lines[max(span.start - _NEARBY_LINES, 0) : span.stop + _NEARBY_LINES]
            )
            unknown = {word for word in added if word not in nearby}
            evidence["unknown_words"] = len(unknown)
            evidence["missing_words"] = len(unknown & self._local_words)
            evidence["foreign_words"] = sum(
                not line.document.syntax.offsets(word) for word in sorted(unknown)[:4]
            )
        if line.page.uri == self.newest.uri and self.newest.at is not None:
            evidence["lines_from_example"] = span.start - line.document.text.line_at(self.newest.at)
        return Candidate(
            line.page.uri,
            edit,
            rule,
            rule,
            _BASE_RATE,
            self.newest.age,
            kind,
            evidence,
            self.newest.step.start,
        )

    def surroundings(self, line: Line, span: range) -> dict[str, float]:
        """How much the lines around a span resemble those around the example."""
        contents = line.page.contents
        above = list(
            map(likeness, self.above, reversed(contents[max(span.start - 3, 0) : span.start]))
        )
        below = list(map(likeness, self.below, contents[span.stop : span.stop + 3]))
        around = above + below or [0.0]
        return {
            "above": above[0] if above else 0.5,
            "below": below[0] if below else 0.5,
            "around": sum(around) / len(around),
        }

    @cached_property
    def _local_words(self) -> set[str]:
        """The new words that stood just above the example already, as variables in scope do."""
        document, at = self.newest.document, self.newest.at
        above = document.text.value[max(at - _NEARBY_TEXT, 0) : at] if document and at else ""
        return {word for word in WORD.findall(self.newest.new) if word in above}

    @cached_property
    def _evidence(self) -> dict[str, float]:
        return {
            "examples": len(self.examples),
            "accepted_examples": sum(example.accepted for example in self.examples),
            "old_lines": len(self.old),
            "new_lines": len(self.new),
        }


def lessons_in(request: Request, examples: Sequence[Example]) -> Iterator[Lesson]:
    """Newest first."""
    alike: dict[tuple[str, str], list[Example]] = {}
    # The rule that made one of these knows where else it belongs, which a likeness does not.
    refactored = {
        v.serial for v in request.verdicts if v.accepted and v.pattern in REFACTORINGS.values()
    }
    for example in (e for e in examples if request.history[-1 - e.age].id not in refactored):
        lines = split_lines(example.old) + split_lines(example.new)
        has_substance = any(map(str.isalnum, example.old + example.new)) or (
            example.old and example.new
        )
        if (
            has_substance
            and len(lines) <= _MOST_LINES
            and all(len(line) <= LONGEST_LINE for line in lines)
        ):
            alike.setdefault((_squeezed(example.old), _squeezed(example.new)), []).append(example)
    written = "\n".join(new for _, new in alike)
    renamed = _renamed_declarations(request, examples)
    limit = _MOST_LESSONS_IN_ALL if request.exhaustive else _MOST_LESSONS
    for (old, new), group in list(alike.items())[:limit]:
        swaps = {(swap.old, swap.new) for swap in group[0].swaps}
        yield Lesson(group, not new and old in written, bool(swaps) and swaps <= renamed)


def _renamed_declarations(request: Request, examples: Sequence[Example]) -> set[tuple[str, str]]:
    return {
        (swap.old, swap.new)
        for example in examples
        if example.document and example.swaps and not is_too_large(request, example.uri)
        for swap in example.swaps
        if swap.at is not None
        and any(name.role & Role.DECLARATION for name in example.document.syntax.names_at(swap.at))
    }


def quoted(text: str) -> str:
    words = _squeezed(text)
    return f"`{words}`" if len(words) <= 40 else f"`{words[:39]}…`"


def _squeezed(text: str) -> str:
    return " ".join(text.split())
