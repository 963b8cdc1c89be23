"""Imports whose last use the user removed."""

import re
from collections.abc import Iterator, Mapping
from itertools import filterfalse
from typing import NamedTuple

from reactor.providers.predictor.imports.words import Words
from reactor.syntax import Syntax
from reactor.syntax.files import path_of
from reactor.syntax.imports.header import Header, Statement
from reactor.syntax.names import offsets_of
from reactor.syntax.table import Role
from reactor.workspace import syntax_of

_NEEDS = Role.USE | Role.EXPORT
_MOST_MENTIONS = 30
_DOUBTS = {"mentions": 0.85, "may_be_kept": 0.4, "is_replaced_by_unknown": 0.8, "has_errors": 0.6}


class Needless(NamedTuple):
    word: str
    statement: Statement
    item: str
    age: int
    confidence: float
    evidence: Mapping[str, float]


def needless_imports(words: Words, header: Header) -> Iterator[Needless]:
    syntax = syntax_of(words.document)
    for word in sorted(words.erased.keys() & header.imported.keys()):
        example = words.erased[word]
        if example.at is None or words.may_come_back(word):
            continue
        if (mentions := _idle_mentions(syntax, header, word)) is None:
            continue
        if _was_an_import(header, example.old) or (example.new and header.holds(example.at)):
            continue
        for statement, _, item in header.imported[word]:
            if syntax.context_at(statement.end - 1) != "code":
                continue
            described = f"{path_of(words.document.uri)} {item} {statement.match[0]}"
            evidence = {
                "mentions": mentions,
                "may_be_kept": bool(re.search(header.table.kept, described)),
                "is_replaced": bool(words.replacement_of(word)),
                "is_replaced_by_unknown": words.is_replaced_by_unknown(word),
                "has_errors": syntax.has_errors,
                "erased_lines": example.old.count("\n"),
            }
            confidence = 0.85
            for doubt, factor in _DOUBTS.items():
                confidence *= factor if evidence[doubt] else 1
            yield Needless(word, statement, item, example.age, confidence, evidence)


def _idle_mentions(syntax: Syntax, header: Header, word: str) -> int | None:
    """How often it stands outside the imports. None if one of those may be a use."""
    count = 0
    for at in filterfalse(header.holds, offsets_of(word, syntax.text)):
        count += 1
        if count > _MOST_MENTIONS or any(name.role & _NEEDS for name in syntax.names_at(at)):
            return None
    return count


def _was_an_import(header: Header, lines: str) -> bool:
    found = Header(header.table, lines).statements
    return sum(len(statement.match[0].strip()) for statement in found) > len(lines.strip()) / 2
