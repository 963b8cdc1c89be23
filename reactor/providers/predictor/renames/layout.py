"""Sees a rename through what a formatter did to its line in the same breath."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from msgspec.structs import replace

from reactor.providers.predictor.examples import Example
from reactor.text.text import split_lines
from reactor.text.tokens import is_word

_NOT_STYLE = re.compile(r"\w+|[^\s,;()'\"`\\]")
_BRACKETS = re.compile(r"(?<=[\w\])])\(|,(?!\s*[)\]}])")


def unformatted(examples: Iterable[Example]) -> list[Example]:
    """The examples, with each reformatted statement as if only its name had changed."""
    return [example for run in _runs(examples) for example in _plain(run) or run]


def _runs(examples: Iterable[Example]) -> Iterator[list[Example]]:
    """A line that was wrapped is a changed line with added ones around it."""
    run: list[Example] = []
    for example in examples:
        if run and not (
            run[-1].age == example.age
            and run[-1].step.start + len(run[-1].new) == example.step.start
        ):
            yield run
            run = []
        run.append(example)
    if run:
        yield run


def _plain(run: list[Example]) -> list[Example]:
    first = run[0]
    lines = _renamed_lines("".join(e.old for e in run), "".join(e.new for e in run))
    return [
        replace(first, step=replace(first.step, start=first.step.start + at, old=old, new=new))
        for at, old, new in lines
    ]


@lru_cache(maxsize=256)
def _renamed_lines(old: str, new: str) -> tuple[tuple[int, str, str], ...]:
    """If only one word and the style differ: each line with that word, before and after."""
    before, after = _NOT_STYLE.findall(old), list(_NOT_STYLE.finditer(new))
    if len(before) != len(after) or _BRACKETS.findall(old) != _BRACKETS.findall(new):
        return ()
    changed = [(was, now) for was, now in zip(before, after, strict=True) if was != now[0]]
    swaps = {(was, now[0]) for was, now in changed}
    if len(swaps) != 1 or not all(map(is_word, swaps.pop())):
        return ()
    lines, start = [], 0
    for line in split_lines(new):
        former = line
        for was, now in reversed(changed):
            if start <= now.start() < start + len(line):
                former = former[: now.start() - start] + was + former[now.end() - start :]
        if former != line:
            lines.append((start, former, line))
        start += len(line)
    return tuple(lines)
