"""Makes a line's change in another line: `old` is to `new` as `target` is to the result."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import Indel, Postfix, Prefix

from reactor.providers.predictor.repeats.naming import (
    carried_over,
    imbalance,
    names_between,
    nested,
)
from reactor.text import Edit, Replacement
from reactor.text.diff import differing_runs
from reactor.text.tokens import is_word, tokenize

_CALLEE = re.compile(r"\w+[(\[{<]")


class Part(NamedTuple):
    """One of a line's changes, with the rest of the old line on each side."""

    left: str
    old: str
    new: str
    right: str

    def fit(self, line: str, start: int, end: int) -> tuple[int, int]:
        """How many characters on each side of a place are as they were in the example."""
        return Postfix.similarity(self.left, line[:start]), Prefix.similarity(
            self.right, line[end:]
        )


@lru_cache(maxsize=1024)
def parts_of(old: str, new: str) -> tuple[Part, ...]:
    before, after = tokenize(old), tokenize(new)
    runs: list[list[int]] = []
    for i, j, k, m in differing_runs(before, after):
        if runs and not "".join(before[runs[-1][1] : i]).strip():
            runs[-1][1::2] = j, m
        else:
            runs.append([i, j, k, m])
    return tuple(
        Part("".join(before[:i]), "".join(before[i:j]), "".join(after[k:m]), "".join(before[j:]))
        for i, j, k, m in runs
    )


def by_analogy(old: str, new: str, target: str) -> Edit:
    """Whatever the two lines have in different words is a hole, which the change passes around."""
    places, names = _places(old, target), names_between(old, target)
    made: list[Replacement] = []
    for part in parts_of(old, new):
        starts, ends = places.get(len(part.left)), places.get(len(part.left) + len(part.old))
        if not (starts and ends):
            return Edit()
        if part.old:
            start, end = starts[-1], ends[0]
        else:
            start = end = starts[-1] if part.right[:1] in ")]};:," else starts[0]
        text = carried_over(part.new, names)
        if start > end or (made and start < made[-1].end):
            return Edit()
        if is_made(text, target, start, end) and not _closes(made, text):
            return Edit()
        removed = target[start:end]
        is_other_text = removed != part.old and text == part.new and text
        if imbalance(removed) != imbalance(part.old) or (is_other_text and _is_one_word(part.old)):
            return Edit()
        made.append(Replacement(start, end, text))
    return Edit(tuple(made))


def is_made(text: str, line: str, start: int, end: int) -> bool:
    """Whether `text` already stands over or beside the range that it would replace."""
    return (
        bool(text.strip())
        and len(text) >= end - start
        and line.find(text, max(end - len(text), 0), start + len(text)) >= 0
    )


def _closes(made: Iterable[Replacement], text: str) -> bool:
    """Whether `text` closes a bracket that they opened, and so is due even beside a like one."""
    return imbalance(text) < 0 < sum(imbalance(part.text) for part in made)


def call_around(old: str, new: str) -> tuple[str, str, str] | None:
    """The innermost call that holds all the changes: its opening, and its text before and after."""
    parts = parts_of(old, new)
    first, after_last = len(parts[0].left), len(old) - len(parts[-1].right)
    for callee in reversed(list(_CALLEE.finditer(old))):
        end = call_end(old, callee.end())
        if callee.start() <= first and after_last <= end:
            start = callee.start()
            return callee[0], old[start:end], new[start : len(new) - (len(old) - end)]
    return None


def call_end(line: str, inside: int) -> int:
    """Just past the bracket that closes the one before `inside`, or the end of the line."""
    depth = 1
    for bracket in re.compile(r"[()\[\]{}]" if line[inside - 1] != "<" else "[<>]").finditer(
        line, inside
    ):
        depth += 1 if bracket[0] in "([{<" else -1
        if depth == 0:
            return bracket.end()
    return len(line)


def _places(old: str, target: str) -> dict[int, list[int]]:
    """For offsets in `old` at the edge of a token that both lines have, those in `target`."""
    mine, theirs = tokenize(old), tokenize(target)
    here, there = (list(accumulate(map(len, tokens), initial=0)) for tokens in (mine, theirs))
    places = defaultdict[int, list[int]](list, {0: [0]})
    for same in Indel.opcodes(nested(mine), nested(theirs)).as_matching_blocks():
        for n in range(same.size + 1):
            places[here[same.a + n]].append(there[same.b + n])
    return places


def _is_one_word(text: str) -> bool:
    return sum(map(is_word, tokenize(text))) == 1
