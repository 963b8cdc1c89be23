"""Finds the declarations that recent edits changed, and what each of them said before."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from reactor.providers.predictor.examples import Example
from reactor.syntax import Syntax
from reactor.syntax.names import offsets_of
from reactor.syntax.signatures.declarations import (
    Declaration,
    Parameter,
    Signature,
    declarations_around,
    declared_by,
)
from reactor.syntax.signatures.languages import GRAMMARS
from reactor.text.text import split_lines
from reactor.workspace import Snapshot, Step, syntax_of

_LONGEST_LINE = 400
_LONGEST_HEAD = 8_000
_MOST_PROBES = 8
_REMEMBERED = 2_048

_signatures: dict[tuple[str, ...], Signature | None] = {}
_idle_steps: set[tuple[str, Step]] = set()
"""Those that changed no declaration. A later change to one comes with a step of its own."""


class Version(NamedTuple):
    signature: Signature
    age: int
    """That of the edit which replaced it."""


class Change(NamedTuple):
    uri: str
    declaration: Declaration
    versions: Sequence[Version]
    """The earlier ones, newest first."""
    is_new: bool
    """Whether it is an abstract method that the user added."""
    age: int


def changes_in(examples: Sequence[Example]) -> list[Change]:
    changes: dict[tuple[str, int], Change | None] = {}
    for example in examples:
        document, step = example.document, example.step
        if document is None or (example.uri, step) in _idle_steps:
            continue
        if not (columns := _probes(document.language, step.old, step.new)):
            continue
        touched = {(example.uri, it.name.start): it for it in _touched(document, example, columns)}
        for key in touched.keys() - changes.keys():
            changes[key] = _change(document, touched[key], examples)
        if not (
            any(map(changes.get, touched)) or example.at is None or syntax_of(document).has_errors
        ):
            if len(_idle_steps) >= _REMEMBERED:
                _idle_steps.clear()
            _idle_steps.add((example.uri, step))
    return sorted(
        filter(None, changes.values()), key=lambda it: (it.age, it.declaration.name.start)
    )


def origins(old: Sequence[Parameter], new: Sequence[Parameter]) -> list[int | None]:
    """For each new parameter, the old one that it is: by name, or else by keeping its place."""
    found: list[int | None] = []
    for parameter in new:
        same = (n for n, was in enumerate(old) if _label(was) == _label(parameter))
        found.append(next((n for n in same if n not in found), None))
    for index, origin in enumerate(found):
        previous = next((n for n in reversed(found[:index]) if n is not None), -1)
        if origin is None and previous + 1 < len(old) and previous + 1 not in found:
            was, now = old[previous + 1], new[index]
            if was.takes == now.takes and (len(old) == len(new) or was.type == now.type):
                found[index] = previous + 1
    return found


def _label(parameter: Parameter) -> str:
    return parameter.name.strip("_") or parameter.type


@lru_cache(maxsize=4096)
def _probes(language: str, old: str, new: str) -> tuple[int, ...]:
    """Where in the new lines a declaration may have changed, going by the text alone."""
    if (grammar := GRAMMARS.get(language)) is None:
        return ()

    def is_hinted(line: str) -> bool:
        return len(line) <= _LONGEST_LINE and bool(line.strip() and re.search(grammar.hint, line))

    lines = split_lines(new)
    if not new:
        return (0,) if all(map(is_hinted, split_lines(old))) else ()
    if old and len(lines) == 1:
        first = min(Prefix.similarity(old, new), len(new.rstrip()))
        last = max(len(new) - Postfix.similarity(old, new) - 1, first)
        return tuple({max(first - 1, 0), first, last}) if is_hinted(new) or is_hinted(old) else ()
    columns, start = [], 0
    for line in lines:
        if is_hinted(line):
            columns.append(start + (line.find("(") if "(" in line else len(line.rstrip()) - 1))
        start += len(line)
    return tuple(columns[:_MOST_PROBES])


def _touched(document: Snapshot, example: Example, columns: Sequence[int]) -> Iterator[Declaration]:
    if example.at is None or not syntax_of(document).has_grammar:
        return
    grammar, place = GRAMMARS[document.language], syntax_of(document).root
    for column in columns:
        offset = example.at + column
        place = place.leaf_at(offset)
        for found in declarations_around(grammar, place):
            if offset in found.head and (found.is_function or (found.type and example.old)):
                yield found
            if found.is_function:
                break


def _change(document: Snapshot, now: Declaration, examples: Sequence[Example]) -> Change | None:
    if len(now.head) > _LONGEST_HEAD:
        return None
    text = document.text
    start, end = text.line_span(now.head.start)[0], text.line_span(now.head.stop - 1)[1]
    own = [each for each in examples if each.uri == document.uri and _meets(each, start, end)]
    for example in own:
        assert example.at is not None
        if example.new and text.value.startswith(example.new, example.at):
            start, end = min(start, example.at), max(end, example.at + len(example.new))
    lines, word = text.value[start:end], now.name.text
    versions, is_new = [], False
    for age, made in groupby(own, key=lambda example: example.age):
        for example in made:
            lines = _undone(lines, example.step)
            if not _mentions(lines, word):
                word = next((swap.old for swap in example.swaps if swap.new == word), word)
        if not _mentions(lines, word):
            is_new = not example.accepted and now.is_abstract
            break
        if signature := _read(syntax_of(document), slice(start, end), lines, now.place.type, word):
            versions.append(Version(signature, age))
    if not (is_new or any(v.signature != now.signature for v in versions)):
        return None
    return None if now.is_garbled else Change(document.uri, now, versions, is_new, own[0].age)


def _mentions(lines: str, word: str) -> bool:
    return next(offsets_of(word, lines), None) is not None


def _meets(example: Example, start: int, end: int) -> bool:
    return example.at is not None and example.at < end and start < example.at + len(example.new)


def _undone(lines: str, step: Step) -> str:
    if step.new:
        return lines.replace(step.new, step.old, 1)
    above = step.above[-1] if step.above else ""
    return lines.replace(above, above + step.old, 1) if above.strip() else lines


def _read(syntax: Syntax, span: slice, lines: str, node: str, word: str) -> Signature | None:
    """The signature of `word` with other lines in place of a span, wherever that is by now."""
    key = (syntax.language, node, word, lines)
    if key not in _signatures:
        if len(_signatures) >= _REMEMBERED:
            _signatures.clear()
        root = syntax.edited(syntax.text[: span.start] + lines + syntax.text[span.stop :]).root
        tokens = (root.leaf_at(span.start + at) for at in offsets_of(word, lines))
        named = (declared_by(GRAMMARS[syntax.language], token) for token in tokens)
        found = next((it for it in named if it and it.place.type == node), None)
        signature = found.signature if found and not found.is_garbled else None
        if signature is None and syntax.has_errors:
            return None  # It may be readable once the rest of the file is.
        _signatures[key] = signature
    return _signatures[key]
