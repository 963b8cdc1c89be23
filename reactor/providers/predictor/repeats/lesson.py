"""The examples that made one and the same change, and what they say about another place."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import count

from msgspec.structs import replace
from rapidfuzz.distance import Indel, Postfix, Prefix

from reactor.nes import Request
from reactor.nes.request import verdicts_of
from reactor.providers.predictor.budget import is_too_large
from reactor.providers.predictor.candidate import REFACTORINGS, Candidate
from reactor.providers.predictor.examples import Example
from reactor.providers.predictor.repeats.analogy import parts_of
from reactor.providers.predictor.repeats.page import LONGEST_LINE
from reactor.providers.predictor.repeats.shelf import Line
from reactor.providers.predictor.vocabulary import WORD
from reactor.syntax.table import DECLARING
from reactor.text import Edit
from reactor.text.text import split_lines
from reactor.workspace import syntax_of

_MOST_LESSONS = 10
_MOST_LESSONS_IN_ALL = 100
_LESSONS_PER_GIST = 4
_MOST_LINES = 30
_LONGEST_COMPARED = 2_000
_BASE_RATE = 0.1
_NEARBY_LINES, _NEARBY_TEXT = 25, 800

_Change = tuple[str, str]


def likeness(one: Sequence[str], other: Sequence[str]) -> float:
    """It takes quadratic time, so only the start of a minified line counts."""
    return Indel.normalized_similarity(one[:_LONGEST_COMPARED], other[:_LONGEST_COMPARED])


class Lesson:
    def __init__(
        self, examples: list[Example], history: Sequence[Example], is_moved: bool, is_rename: bool
    ) -> None:
        self._history = history
        self.is_rename = is_rename
        """Whether it only puts names in place of ones whose declarations were renamed."""
        self.examples, self.newest, self.is_moved = examples, examples[0], is_moved
        self.old, self.new = split_lines(self.newest.old), split_lines(self.newest.new)
        self.is_short = _is_short(self.newest)
        """Whether it is short enough to be made again."""
        self.above = [line.strip()[:LONGEST_LINE] for line in reversed(self.newest.step.above)]
        self.below = [line.strip()[:LONGEST_LINE] for line in self.newest.step.below]

    def candidate(
        self, kind: str, rule: str, line: Line, span: range, edit: Edit, **evidence: float
    ) -> Candidate:
        """A repeat that changes the lines in `span`, which is empty for an insertion."""
        evidence |= self._evidence | self.surroundings(line, span)
        evidence["copies"] = line.page.copies[line.content]
        evidence["is_in_same_document"] = line.page.uri == self.newest.uri
        if added := set(WORD.findall("".join(part.text for part in edit.replacements))):
            nearby = "".join(
                line.page.lines[max(span.start - _NEARBY_LINES, 0) : span.stop + _NEARBY_LINES]
            )
            unknown = {word for word in added if word not in nearby}
            evidence["unknown_words"] = len(unknown)
            evidence["missing_words"] = len(unknown & self._local_words)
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

    @property
    def is_repeated(self) -> bool:
        """Whether the last two edits both made this sort of change."""
        return self._evidence["kin_streak"] >= 2

    @cached_property
    def _local_words(self) -> set[str]:
        """The new words that stood just above the example already, as variables in scope do."""
        document, at = self.newest.document, self.newest.at
        above = document.text.value[max(at - _NEARBY_TEXT, 0) : at] if document and at else ""
        return {word for word in WORD.findall(self.newest.new) if word in above}

    @cached_property
    def _evidence(self) -> dict[str, float]:
        gist = _gist(self.newest.old, self.newest.new)
        kin = [it for it in self._history if not gist.isdisjoint(_gist(it.old, it.new))]
        ages = {example.age for example in kin}
        return {
            "kin": len(kin),
            "kin_accepted": sum(example.accepted for example in kin),
            "kin_documents": len({example.uri for example in kin}),
            "kin_streak": next(age for age in count() if age not in ages),
            "kin_share": len(kin) / len(self._history),
            "examples": len(self.examples),
            "accepted_examples": sum(example.accepted for example in self.examples),
            "old_lines": len(self.old),
            "new_lines": len(self.new),
        }


def lessons_in(request: Request, examples: Sequence[Example]) -> Iterator[Lesson]:
    """Newest first."""
    alike: dict[_Change, list[Example]] = {}
    # The rule that made one of these knows where else it belongs, which a likeness does not.
    refactored = {
        v.serial for v in verdicts_of(request) if v.accepted and v.pattern in REFACTORINGS.values()
    }
    repeatable = [e for e in examples if request.history[-1 - e.age].id not in refactored]
    for example in _with_revisions_joined(repeatable):
        has_substance = any(map(str.isalnum, example.old + example.new)) or (
            example.old and example.new
        )
        if has_substance and (_is_short(example) or not example.new):
            alike.setdefault((_squeezed(example.old), _squeezed(example.new)), []).append(example)
    written = "\n".join(new for _, new in alike)
    renamed = _renamed_declarations(request, examples)
    is_large_change = request.exhaustive and len(alike) > _MOST_LESSONS
    chosen = _recurring(alike) if is_large_change else list(alike)[:_MOST_LESSONS]
    for old, new in chosen:
        group = alike[old, new]
        swaps = {(swap.old, swap.new) for swap in group[0].swaps}
        yield Lesson(group, examples, not new and old in written, bool(swaps) and swaps <= renamed)


def _recurring(alike: Mapping[_Change, list[Example]]) -> list[_Change]:
    """In a large change, what was done only once is no pattern. A few examples of each will do."""
    by_gist: dict[object, list[_Change]] = {}
    for change, (example, *_) in alike.items():
        is_rewrite = len(split_lines(example.old)) == len(split_lines(example.new)) == 1
        gist = _gist(example.old, example.new) if is_rewrite else change
        by_gist.setdefault(gist, []).append(change)
    recurring = (kin for kin in by_gist.values() if sum(len(alike[it]) for it in kin) > 1)
    changes = [change for kin in recurring for change in kin[:_LESSONS_PER_GIST]]
    return changes[:_MOST_LESSONS_IN_ALL]


def _with_revisions_joined(examples: list[Example]) -> Iterator[Example]:
    """Whoever comes back to a line means both changes elsewhere, and no longer the first alone."""
    revised: set[int] = set()
    for index, example in enumerate(examples):
        if index in revised:
            continue
        yield example
        whole = example
        for other, earlier in enumerate(examples[index + 1 :], index + 1):
            if _is_revised_by(earlier, whole):
                whole = replace(whole, step=replace(whole.step, old=earlier.old))
                revised.add(other)
        if whole.old not in (example.old, example.new):
            yield whole


def _is_revised_by(earlier: Example, later: Example) -> bool:
    if earlier.at is None or later.at is None or not (earlier.old and earlier.new):
        return False
    is_there = earlier.uri == later.uri and 0 <= earlier.at - later.at <= len(later.new)
    return is_there and earlier.new == later.old


def _is_short(example: Example) -> bool:
    lines = split_lines(example.old) + split_lines(example.new)
    return len(lines) <= _MOST_LINES and max(map(len, lines)) <= LONGEST_LINE


@lru_cache(maxsize=512)
def _gist(old: str, new: str) -> frozenset[tuple[str, str]]:
    """What a change comes to, wherever it is made. Changes that share some of it are kin."""
    before, after = _squeezed(old), _squeezed(new)
    if max(len(split_lines(old)), len(split_lines(new))) > 1 or not (before and after):
        return frozenset({(WORD.sub("w", before[:40]), WORD.sub("w", after[:40]))})
    parts = parts_of(before[:LONGEST_LINE], after[:LONGEST_LINE])
    return frozenset(_differing(part.old.strip(), part.new.strip()) for part in parts)


def _differing(old: str, new: str) -> tuple[str, str]:
    """So that `a` to `_a` and `b` to `_b` are one change."""
    head = Prefix.similarity(old, new)
    tail = Postfix.similarity(old[head:], new[head:])
    return old[head : len(old) - tail], new[head : len(new) - tail]


def _renamed_declarations(request: Request, examples: Sequence[Example]) -> set[tuple[str, str]]:
    return {
        (swap.old, swap.new)
        for example in examples
        if example.document and example.swaps and not is_too_large(request, example.uri)
        for swap in example.swaps
        if swap.at is not None
        and any(name.role & DECLARING for name in syntax_of(example.document).names_at(swap.at))
    }


def quoted(text: str) -> str:
    words = _squeezed(text)
    return f"`{words}`" if len(words) <= 40 else f"`{words[:39]}…`"


def _squeezed(text: str) -> str:
    return " ".join(text.split())
