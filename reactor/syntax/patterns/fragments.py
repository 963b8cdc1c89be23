"""Parses a few lines out of a file, by supplying what was cut off around them."""

import re
from collections.abc import Iterator
from itertools import product
from textwrap import dedent

from reactor.syntax.files import agreement
from reactor.syntax.patterns.dialects import FRAME, Dialect
from reactor.syntax.tree import Syntax
from reactor.text.text import split_lines

_BRACKETS = re.compile(r"""(?m)"(?:\\.|[^"\\\n])*"|'[^'\n]*'(?!\w)|(?://|# ).*|([()\[\]{}])""")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_ENTRY = re.compile(
    r"""(?m)^\s*\w+: (\[|(['"\d]|lambda\b|null(?=,)|true|false"""
    r"""|\w+\.[a-z_]\w*\b(?!\.[A-Z])).*)(?<=[\[,])$"""
)
"""A key with a value, which a declaration's frame would take for a name with a type."""
_COMMENT = re.compile(r"\s*(\*[ /\n]|/\*)")


def parse_both(language: str, dialect: Dialect, old: str, new: str) -> tuple[Syntax, Syntax] | None:
    """Two versions of some lines, framed alike and free of errors."""
    for before, after in _windows(old, new):
        for frame, ending in product(dialect.frames, dialect.endings):
            if FRAME in frame and _ENTRY.search(before + after):
                continue
            if not (second := _framed(language, frame, after, ending)).has_errors:
                for other in dialect.endings:
                    if not (first := _framed(language, frame, before, other)).has_errors:
                        return first, second
    return None


def _windows(old: str, new: str) -> Iterator[tuple[str, str]]:
    """The changed lines with what surrounds them, then with ever less of it."""
    a, b = ([line.rstrip() + "\n" for line in split_lines(t.lstrip("\ufeff"))] for t in (old, new))
    above = agreement(a, b)
    below = agreement(a[above:][::-1], b[above:][::-1])
    if all(map(_COMMENT.match, a[above : len(a) - below] + b[above : len(b) - below])):
        return
    for start, cut in product(range(max(above - 3, 0), above + 1), {max(below - 3, 0), below}):
        yield dedent("".join(a[start : len(a) - cut])), dedent("".join(b[start : len(b) - cut]))


def _framed(language: str, frame: str, lines: str, ending: str) -> Syntax:
    closers: list[str] = []
    opened = ""
    for bracket in filter(None, _BRACKETS.findall(lines)):
        if bracket in _CLOSERS:
            closers.append(_CLOSERS[bracket])
        elif closers:
            closers.pop()
        else:
            opened += "{" * (bracket == "}")
    code = (opened + lines + "".join(reversed(closers))).rstrip() + ending
    return Syntax(language, frame.replace("§", f"{code}\n") + "\n")
