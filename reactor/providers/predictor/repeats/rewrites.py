"""Repeats a change within a line."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct
from rapidfuzz.distance import Indel, Postfix, Prefix

from reactor.providers.predictor.candidate import Candidate
from reactor.providers.predictor.examples import Example
from reactor.providers.predictor.repeats.odds import confidence
from reactor.providers.predictor.repeats.search import LONGEST_LINE, places_of, quoted
from reactor.syntax.table import Role
from reactor.text import Edit, Replacement
from reactor.text.diff import differing_runs
from reactor.text.text import split_lines
from reactor.text.tokens import is_word, tokenize
from reactor.workspace import Snapshot

_MOST_PARTS = 4
_WORTH_A_PARSE = 0.2


class _Part(Struct, frozen=True):
    """One of a line's changes, with the rest of the old line on each side."""

    left: str
    old: str
    new: str
    right: str

    @property
    def needle(self) -> tuple[str, int]:
        """What to look for, and the offset of `old` in it. A mark needs its neighbours."""
        if any(map(is_word, tokenize(self.old))):
            return self.old, 0
        left, right = tokenize(self.left.lstrip())[-1:], tokenize(self.right.rstrip())[:1]
        return "".join([*left, self.old, *right]), sum(map(len, left))

    def fit(self, line: str, at: int) -> int:
        """How many characters around a place are as they were in the example."""
        left = Postfix.similarity(self.left.lstrip(), line[:at])
        return left + Prefix.similarity(self.right.rstrip(), line[at + len(self.old) :])

    def is_made(self, line: str, at: int) -> bool:
        starts = (n for n in range(len(self.new) + 1) if self.new.startswith(self.old, n))
        return any(n <= at and line.startswith(self.new, at - n) for n in starts if self.new)


def repeat_rewrites(examples: list[Example], documents: list[Snapshot]) -> Iterator[Candidate]:
    rules = defaultdict[tuple[tuple[str, str], ...], list[Example]](list)
    for example in examples:
        if parts := _parts(example.old, example.new):
            rules[tuple(dict.fromkeys((part.old, part.new) for part in parts))].append(example)
    for changes, alike in rules.items():
        yield from _repeat(", ".join(_describe(*change) for change in changes), alike, documents)


def _repeat(rule: str, examples: list[Example], documents: list[Snapshot]) -> Iterator[Candidate]:
    newest = examples[0]
    parts = _parts(newest.old, newest.new)
    needle = max((part.needle[0] for part in parts), key=len)
    places = places_of(needle, documents, newest.uri) if needle.strip() else []
    lines = {(d.uri, d.text.line_span(at)): d for d, at in places}
    is_rename = len(parts) == 1 and any(map(_renames_declaration, examples))
    written = {example.new for example in examples}
    for (uri, (start, end)), document in lines.items():
        line = document.text.value[start:end]
        if len(line) > LONGEST_LINE or line in written:
            continue
        likeness, nearest = max(
            (Indel.normalized_similarity(example.old.strip(), line.strip()), n)
            for n, example in enumerate(examples[:8])
        )
        sure = confidence(likeness**2, examples, uri, len(lines))
        model = examples[nearest]
        edit = _transfer(_parts(model.old, model.new), line).shifted(start)
        if (
            not edit
            or sure < _WORTH_A_PARSE
            or (is_rename and _is_another_symbol(document, edit.start))
        ):
            continue
        if _is_same_kind_of_place(model, document, edit.start):
            yield Candidate(uri, edit, rule, rule, sure, newest.age)


def _transfer(parts: tuple[_Part, ...], line: str) -> Edit:
    """Make each of the example's changes where it fits best, in order, or none of them."""
    made: list[Replacement] = []
    for part in parts:
        needle, lead = part.needle
        tokens, at, fits = tokenize(line), 0, []
        for token in tokens:
            ends_well = not (is_word(needle[-1:]) and is_word(line[at + len(needle) :][:1]))
            if line.startswith(needle, at) and ends_well and (not made or at + lead > made[-1].end):
                fits.append((part.fit(line, at + lead), -(at + lead)))
            at += len(token)
        if not fits or part.is_made(line, start := -max(fits)[1]):
            return Edit()
        made.append(Replacement(start, start + len(part.old), part.new))
    return Edit(tuple(made))


def _is_same_kind_of_place(example: Example, document: Snapshot, offset: int) -> bool:
    """A change in code says nothing about strings and comments, nor the other way round."""
    if example.document is None or example.at is None or not document.syntax.has_grammar:
        return True
    column = len(_parts(example.old, example.new)[0].left)
    return example.document.syntax.context_at(example.at + column) == document.syntax.context_at(
        offset
    )


def _renames_declaration(example: Example) -> bool:
    return example.document is not None and any(
        name.role & Role.DECLARATION
        for swap in example.swaps
        if swap.at is not None
        for name in example.document.syntax.names_at(swap.at)
    )


def _is_another_symbol(document: Snapshot, offset: int) -> bool:
    """Scopes find a renamed symbol's own uses. Only a like local declaration may follow suit."""
    names = document.syntax.names_at(offset)
    return bool(names) and not any(name.scope and name.scope.parent for name in names)


@lru_cache(maxsize=1024)
def _parts(old: str, new: str) -> tuple[_Part, ...]:
    if len(split_lines(old)) != 1 or len(split_lines(new)) != 1:
        return ()
    indent = old[: len(old) - len(old.lstrip())]
    before, after = tokenize(old.strip()), tokenize(new.strip())
    parts = tuple(
        _Part(
            indent + "".join(before[:i]),
            "".join(before[i:j]),
            "".join(after[k:m]),
            "".join(before[j:]),
        )
        for i, j, k, m in differing_runs(before, after)
    )
    return parts if len(parts) <= _MOST_PARTS else ()


def _describe(old: str, new: str) -> str:
    if not old.strip():
        return f"insert {quoted(new)}"
    return f"change {quoted(old)} to {quoted(new)}" if new.strip() else f"remove {quoted(old)}"
