"""Carries text over to another place's names: `userId` to `teamId`, and `USER_ID` to `TEAM_ID`."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from rapidfuzz.distance import Postfix, Prefix

from reactor.text.diff import differing_runs
from reactor.text.tokens import is_word, tokenize

_SYLLABLE = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
_OPENERS, _CLOSERS = frozenset("([{"), frozenset(")]}")
_SHORTEST_STEM = 3

Names = tuple[tuple[str, str], ...]
"""Pairs of a name or an expression, and what takes its place."""


def nested(tokens: Iterable[str]) -> list[str]:
    """Each token with its depth in brackets, so that only like commas and brackets align."""
    depth, marked = 0, []
    for token in tokens:
        depth -= token in _CLOSERS
        marked.append(f"{depth}{token}")
        depth += token in _OPENERS
    return marked


def imbalance(text: str) -> int:
    return sum(map(text.count, _OPENERS)) - sum(map(text.count, _CLOSERS))


def offsets_in(line: str, needle: str) -> Iterator[int]:
    """Where `needle` stands, not as part of a longer word."""
    at = line.find(needle)
    while at >= 0:
        end = at + len(needle)
        is_glued = is_word(needle) and at > 0 and is_word(line[at - 1])
        if not is_glued and not (is_word(needle[-1]) and is_word(line[end : end + 1])):
            yield at
        at = line.find(needle, end)


@lru_cache(maxsize=4096)
def names_between(example: str, target: str) -> Names:
    """What stands in `target` where `example` has something else."""
    mine, theirs = tokenize(example), tokenize(target)
    pairs = []
    for i, j, k, m in differing_runs(nested(mine), nested(theirs)):
        old, new = "".join(mine[i:j]).strip(), "".join(theirs[k:m]).strip()
        if new and any(map(str.isalnum, old)) and imbalance(old) == imbalance(new):
            pairs.append((old, new))
    return tuple(pairs)


@lru_cache(maxsize=4096)
def carried_over(text: str, names: Names) -> str:
    whole = {old: new for old, new in reversed(names) if old in text}
    stems = {
        old: new for pair in reversed(names) for old, new in stem_spellings(*pair) if old in text
    }
    if not (whole or stems):
        return text
    by_length = sorted(whole, key=len, reverse=True)
    result, at, done = [], 0, 0
    for token in tokenize(text):
        if at >= done:
            old = next((old for old in by_length if _stands_at(old, text, at)), None)
            result.append(whole[old] if old else respelled(token, stems.items()))
            done = at + len(old or token)
        at += len(token)
    return "".join(result)


@lru_cache(maxsize=4096)
def stem_spellings(old: str, new: str) -> Names:
    """The syllables in which two names differ, in each case: `User` and `Team` for `getUserId`."""
    before, after = syllables(old), syllables(new)
    head = Prefix.similarity(before, after)
    tail = Postfix.similarity(before[head:], after[head:])
    if head + tail in (len(before), len(after)):
        return spellings(before, after)
    return spellings(before[head : len(before) - tail], after[head : len(after) - tail])


def syllables(name: str) -> list[str]:
    return (
        [part.lower() for part in _SYLLABLE.findall(name)] if re.fullmatch(r"[\w-]+", name) else []
    )


def spellings(old: list[str], new: list[str]) -> Names:
    """Both names in each of the usual cases."""
    if not new or old == new or sum(map(len, old)) < _SHORTEST_STEM:
        return ()
    return tuple(dict(reversed(list(zip(_cases(old), _cases(new), strict=True)))).items())


def respelled(text: str, stems: Iterable[tuple[str, str]]) -> str:
    """Replace stems where they are whole syllables, also within longer names."""
    for old, new in stems:
        if old in text:
            before = r"(?<![A-Z])" if old[0].isupper() else r"(?<![A-Za-z])"
            after = r"(?![A-Za-z])" if old.isupper() else r"(?![a-z])"
            result = re.sub(f"{before}{re.escape(old)}{after}", new, text)
            if result != text:
                return result
    return text


def _cases(parts: list[str]) -> list[str]:
    pascal, snake = "".join(map(str.capitalize, parts)), "_".join(parts)
    return [parts[0] + pascal[len(parts[0]) :], pascal, snake, snake.upper(), "-".join(parts)]


def _stands_at(piece: str, text: str, at: int) -> bool:
    end = at + len(piece)
    return text.startswith(piece, at) and not re.fullmatch(r"\w\w", text[end - 1 : end + 1])
