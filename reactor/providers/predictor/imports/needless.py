"""Imports whose last use the user removed."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from reactor.providers.predictor.imports.words import Words
from reactor.syntax.files import path_of
from reactor.syntax.imports.header import Header, Statement
from reactor.syntax.table import Role

_MOST_MENTIONS = 30


class Needless(NamedTuple):
    word: str
    statement: Statement
    item: str
    age: int
    confidence: float
    evidence: Mapping[str, float]


def needless_imports(words: Words, header: Header) -> Iterator[Needless]:
    syntax = words.document.syntax
    for word in sorted(words.erased.keys() & header.imported.keys()):
        example, offsets = words.erased[word], syntax.offsets(word)
        if len(offsets) > _MOST_MENTIONS or example.at is None or words.may_come_back(word):
            continue
        mentions = [at for at in offsets if not header.holds(at)]
        names = (name for at in mentions for name in syntax.names_at(at))
        if any(name.role & (Role.USE | Role.EXPORT) for name in names):
            continue
        if _was_an_import(header, example.old) or (example.new and header.holds(example.at)):
            continue
        for statement, item in header.imported[word]:
            if syntax.context_at(statement.end - 1) != "code":
                continue
            described = f"{path_of(words.document.uri)} {statement.match[0]}"
            replacement = words.replacement_of(word)
            evidence = {
                "mentions": len(mentions),
                "may_be_kept": bool(re.search(header.table.kept, described)),
                "is_replaced": bool(replacement),
                "is_replaced_by_unknown": bool(replacement)
                and replacement not in header.offered
                and len(syntax.offsets(replacement)) == 1,
                "has_errors": syntax.has_errors,
                "erased_lines": example.old.count("\n"),
            }
            confidence = 0.85
            for doubt, factor in _DOUBTS.items():
                confidence *= factor if evidence[doubt] else 1
            yield Needless(word, statement, item, example.age, confidence, evidence)


_DOUBTS = {"mentions": 0.85, "may_be_kept": 0.4, "is_replaced_by_unknown": 0.8, "has_errors": 0.6}


def _was_an_import(header: Header, lines: str) -> bool:
    found = Header(header.table, lines).statements
    return sum(len(statement.match[0].strip()) for statement in found) > len(lines.strip()) / 2
