"""Repeats a change within a line: by analogy, to the letter, or in another case."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from reactor.nes import Request
from reactor.providers.predictor.budget import is_too_large, limited
from reactor.providers.predictor.candidate import Candidate
from reactor.providers.predictor.repeats import naming
from reactor.providers.predictor.repeats.analogy import (
    Part,
    by_analogy,
    call_around,
    call_end,
    is_made,
    parts_of,
)
from reactor.providers.predictor.repeats.lesson import Lesson, likeness, quoted
from reactor.providers.predictor.repeats.shelf import Line, Shelf
from reactor.providers.predictor.vocabulary import WORD
from reactor.syntax.scopes import Documents
from reactor.syntax.symbols import Symbols
from reactor.syntax.table import Role
from reactor.text import Edit, Replacement
from reactor.text.tokens import is_word, tokenize
from reactor.workspace import syntax_of

_MOST_PARTS = 6
_MOST_TRIED = 30
_PLACES_PER_WAY = 5
_NEXT_LINES = 2
_CODE, _STRING, _COMMENT = range(3)
_OPENS_COMMENT = re.compile(r"^\*|(?:^|\s)(?://|/\*|#\s)")


class _Way(NamedTuple):
    """A way to generalise a change. It is tried on lines that hold `needle`, or on like ones."""

    kind: str
    needle: str
    rewrite: Callable[[str], Edit]


def repeat_rewrite(lesson: Lesson, shelf: Shelf) -> Iterator[Candidate]:
    old, new = lesson.old[0].strip(), lesson.new[0].strip()
    parts = parts_of(old, new)
    if not 0 < len(parts) <= _MOST_PARTS:
        return
    rule = ", ".join(dict.fromkeys(map(_describe, parts)))
    is_rename = lesson.is_rename and len(lesson.newest.swaps) == len(parts)
    new_names = {part.new for part in parts}
    for index, way in enumerate(_ways(old, new)):
        if way.kind == "case variant" and not shelf.is_within(0):
            return
        lines = shelf.holding(way.needle) if way.needle else _like_or_next(lesson, shelf, old)
        tried = (
            (line, _tried(old, new, index, line.content))
            for line in lines[: shelf.places(_MOST_TRIED)]
        )
        found = ((line, result) for line, result in tried if result)
        for rank, (line, (edit, evidence)) in enumerate(
            islice(found, shelf.places(_PLACES_PER_WAY))
        ):
            placed = edit.shifted(line.start() + len(line.indent))
            if (
                is_rename
                and edit.replacements[0].text in new_names
                and _is_another_symbol(shelf.request, line, placed.start)
            ):
                continue
            yield lesson.candidate(
                way.kind,
                rule,
                line,
                range(line.number, line.number + 1),
                placed,
                places=len(lines),
                rank=rank,
                is_rename=is_rename,
                results_in_sight=line.page.copies[edit.apply(line.content)],
                is_same_indent=lesson.old[0].startswith(line.indent + old[:1]),
                **evidence,
            )


def _like_or_next(lesson: Lesson, shelf: Shelf, old: str) -> list[Line]:
    """Neighbours often change together, however unlike they are."""
    following = shelf.following(lesson.newest, _NEXT_LINES) if shelf.is_within(0) else []
    taken = {(line.page, line.number) for line in following}
    return following + [it for it in shelf.like(old) if (it.page, it.number) not in taken]


@lru_cache(maxsize=1024)
def _ways(old: str, new: str) -> Sequence[_Way]:
    parts = parts_of(old, new)
    ways = [_Way("analogy", "", lambda target: by_analogy(old, new, target))]
    if call := call_around(old, new):
        ways.append(_Way("call", call[0], _in_calls(*call)))
    for needle in dict.fromkeys(needle for part in parts for needle, _ in _needles(part)):
        ways.append(_Way("replacement", needle, lambda target: _to_the_letter(parts, target)))
    if len({(part.old, part.new) for part in parts}) == 1:
        stems = naming.stem_spellings(parts[0].old, parts[0].new)
        respell = _respelling(stems)
        ways += (_Way("case variant", stem[0], respell) for stem in stems)
    return ways


@lru_cache(maxsize=8192)
def _tried(old: str, new: str, way: int, target: str) -> tuple[Edit, dict[str, float]] | None:
    edit = _ways(old, new)[way].rewrite(target) if target != new else Edit()
    if not edit or edit.apply(target) == target:
        return None
    parts, first = parts_of(old, new), edit.replacements[0]
    fits = [part.fit(target, first.start, first.end) for part in parts]
    part, (left, right) = max(zip(parts, fits, strict=True), key=lambda pair: sum(pair[1]))
    is_plain_word = part.old.isalpha() and part.old.islower() and part.new.isidentifier()
    if is_plain_word and (_context(part.left), _context(target[: first.start])) == (_CODE, _STRING):
        return None  # In a string, an everyday word is seldom the name that it spells.
    changes = {(target[made.start : made.end], made.text) for made in edit.replacements}
    wanted = {(part.old, part.new) for part in parts}
    return edit, {
        "likeness": likeness(old, target),
        "token_likeness": likeness(tokenize(old), tokenize(target)),
        "shape_likeness": likeness(_shape(old), _shape(target)),
        "left_fit": left,
        "right_fit": right,
        "least_fit": min(
            left if part.left[: len(part.left) - left] else 99, right if part.right[right:] else 99
        ),
        "parts": len(wanted),
        "share_of_parts": len(changes) / len(wanted),
        "is_literal": changes <= wanted,
        "removed_length": sum(len(old) for old, _ in changes),
        "added_length": sum(len(new) for _, new in changes),
        "removed_words": sum(len(WORD.findall(old)) for old, _ in changes),
        "added_words": sum(len(WORD.findall(new)) for _, new in changes),
        "share_changed": 1 - likeness(old, new),
        "old_and_new_likeness": likeness(part.old, part.new),
        "line_length": len(target),
        "example_context": _context(part.left),
        "is_same_context": _context(part.left) == _context(target[: first.start]),
        "is_number": part.old[:1].isdigit(),
        "keeps_old": bool(part.old.strip()) and part.old in part.left + part.right,
        "has_new": any(new.strip() in target for _, new in changes if new.strip()),
    }


def _needles(part: Part) -> list[tuple[str, int]]:
    """What to look for, and the offset of `old` in it. Marks alone need a neighbouring word."""
    if any(map(is_word, tokenize(part.old))):
        return [(part.old, 0)]
    left, right = re.search(r"\w+\W{0,3}$", part.left), re.match(r"\W{0,3}\w+", part.right)
    needles = [(left[0] + part.old + part.right[:1], len(left[0]))] if left else []
    return needles + ([(part.old + right[0], 0)] if right else [])


def _to_the_letter(parts: tuple[Part, ...], target: str) -> Edit:
    """Make each change wherever it fits. Opening a bracket takes closing it, or neither is made."""
    made: dict[int, Replacement] = {}
    for part in parts:
        for needle, lead in _needles(part):
            for at in naming.offsets_in(target, needle):
                start, end = at + lead, at + lead + len(part.old)
                is_free = all(end < other.start or other.end < start for other in made.values())
                if is_free and not is_made(part.new, target, start, end):
                    made[start] = Replacement(start, end, part.new)
    edit = Edit.of(made.values())
    return edit if naming.imbalance(edit.apply(target)) == naming.imbalance(target) else Edit()


def _in_calls(opening: str, old: str, new: str) -> Callable[[str], Edit]:
    def rewrite(target: str) -> Edit:
        made: list[Replacement] = []
        for start in naming.offsets_in(target, opening):
            if not made or start >= made[-1].end:
                call = target[start : call_end(target, start + len(opening))]
                made += by_analogy(old, new, call).shifted(start).replacements
        return Edit(tuple(made))

    return rewrite


def _respelling(stems: naming.Names) -> Callable[[str], Edit]:
    def rewrite(target: str) -> Edit:
        has_dashes = any("-" in old and old in target for old, _ in stems)
        words = re.finditer(r"[\w-]+" if has_dashes else r"\w+", target)
        unchanged = (word for word in words if all(new not in word[0] for _, new in stems))
        made = (Replacement(*word.span(), naming.respelled(word[0], stems)) for word in unchanged)
        return Edit(tuple(part for part in made if part.text != target[part.start : part.end]))

    return rewrite


def _shape(line: str) -> str:
    return re.sub(r"\w+", "w", line)


def _context(left: str) -> int:
    """As far as one line tells."""
    if _OPENS_COMMENT.search(left):
        return _COMMENT
    return _STRING if any(left.count(quote) % 2 for quote in "\"'`") else _CODE


def _is_another_symbol(request: Request, line: Line, offset: int) -> bool:
    """Scopes find a renamed symbol's own uses. Only a like local or member may follow suit."""
    uri, syntax = line.page.uri, syntax_of(line.document)
    if is_too_large(request, uri):
        return True
    names = syntax.names_at(offset)
    if access := next((name for name in names if name.role & Role.ACCESS), None):
        with limited(request):
            return bool(Symbols(Documents({uri: syntax})).trail(uri, access))
    return bool(names) and not any(
        name.role & Role.MEMBER or (name.scope and name.scope.parent) for name in names
    )


def _describe(part: Part) -> str:
    if not part.old.strip():
        return f"insert {quoted(part.new)}"
    if not part.new.strip():
        return f"remove {quoted(part.old)}"
    return f"change {quoted(part.old)} to {quoted(part.new)}"
