"""Local and private declarations whose last use the user removed."""

import re
from collections.abc import Iterator
from itertools import islice
from posixpath import dirname

from reactor.nes import Request
from reactor.providers.predictor.candidate import Candidate
from reactor.providers.predictor.imports.words import Words
from reactor.syntax.imports.header import Header
from reactor.syntax.imports.placing import removed
from reactor.syntax.names import Name, offsets_of
from reactor.syntax.places import Place
from reactor.syntax.statements import statement_around, statements_of
from reactor.syntax.statements.table import Statements, naming
from reactor.syntax.table import DECLARING, Role
from reactor.text import Edit
from reactor.workspace import syntax_of

_MOST_WORDS = 16
_SHORT = 3
_LONGEST_LINE = 300
_DOUBTS = {
    "calls": 0.7,
    "is_shared": 0.9,
    "is_long": 0.6,
    "is_replaced_by_unknown": 0.3,
    "has_errors": 0.5,
}


def unused_declarations(request: Request, words: Words, header: Header) -> Iterator[Candidate]:
    uri, syntax = words.document.uri, syntax_of(words.document)
    if (table := statements_of(syntax)) is None:
        return
    erased = words.erased.keys() - words.written.keys() - header.imported.keys()
    newest = sorted(erased, key=lambda word: (words.erased[word].age, word))
    for word in newest[: None if request.exhaustive else _MOST_WORDS]:
        name = _lone_declaration(words, header, table, word)
        statement = statement_around(table, name.token) if name else None
        if not (name and statement) or words.may_come_back(word):
            continue
        is_local = bool(name.scope and name.scope.parent) and not name.role & Role.MEMBER
        is_shared = not is_local and syntax.package is not None
        if not (is_local or re.match(table.private, statement.text)):
            continue
        if is_shared and _is_used_nearby(request, uri, word):
            continue
        if (edit := _removal(words, header, table, name, statement, is_local)) is None:
            continue
        example = words.erased[word]
        evidence = {
            "is_local": float(is_local),
            "is_shared": float(is_shared),
            "calls": float(is_local and "(" in statement.text),
            "is_replaced": float(bool(words.replacement_of(word))),
            "is_replaced_by_unknown": float(words.is_replaced_by_unknown(word)),
            "has_errors": float(syntax.has_errors),
            "is_long": float(statement.text.count("\n") >= _SHORT),
            "lines": statement.text.count("\n") + 1,
            "erased_lines": example.old.count("\n"),
        }
        confidence = 0.6
        for doubt, factor in _DOUBTS.items():
            confidence *= factor if evidence[doubt] else 1
        rule = f"remove the unused {word}"
        yield Candidate(uri, edit, rule, rule, confidence, example.age, "unused", evidence)


def _lone_declaration(words: Words, header: Header, table: Statements, word: str) -> Name | None:
    """The declaration that the erased use saw, if nothing else in its scope has that name."""
    syntax, example = syntax_of(words.document), words.erased[word]
    if example.at is None or (at := _nearest(header.text, word, example.at)) is None:
        return None
    start = header.text.rfind("\n", 0, at) + 1
    line = header.text[start : start + _LONGEST_LINE].lstrip()
    if not _declares(table, line, word):
        return None
    if any(_declares(table, old.lstrip(), word) for old in example.old.splitlines()):
        return None
    name = next((name for name in syntax.names_at(at) if name.role & DECLARING), None)
    if name is None:
        return None
    scope = name.scope or syntax.root
    if not scope.start <= example.at <= scope.end + 2:
        return None
    return None if any(islice(offsets_of(word, scope.text), 1, 2)) else name


def _nearest(text: str, word: str, offset: int) -> int | None:
    """The last place of a word above an offset, or else the first below."""
    at = offset
    while (at := text.rfind(word, 0, at)) >= 0:
        if min(at, 1) in offsets_of(word, text[max(at - 1, 0) : at + len(word) + 1]):
            return at
    return next((offset + at for at in offsets_of(word, text[offset:])), None)


def _declares(table: Statements, line: str, word: str) -> bool:
    """Puts a stand-in for the word, so that one compiled regex serves them all."""
    at = next(offsets_of(word, line), None)
    if at is None:
        return False
    return bool(naming(table.declaration, "__").match(f"{line[:at]}__{line[at + len(word) :]}"))


def _is_used_nearby(request: Request, uri: str, word: str) -> bool:
    return any(
        other != uri and dirname(other) == dirname(uri) and syntax_of(document).offsets(word)
        for other, document in request.documents.items()
    )


def _removal(
    words: Words, header: Header, table: Statements, name: Name, statement: Place, is_local: bool
) -> Edit | None:
    """Only for a statement that has its lines to itself, and declares nothing else."""
    text, holder = header.text, name.holder
    start = text.rfind("\n", 0, statement.start) + 1
    end = text.find("\n", statement.end - 1) + 1 or len(text)
    if text[start : statement.start].strip() or not _declares(table, statement.text, name.word):
        return None
    if not re.fullmatch(r"\s*(?:(?:#|//).*\s*)?", text[statement.end : end]):
        return None
    if holder.parent and holder.parent.key == statement.key and statement.follow(holder.type)[1:]:
        return None
    if not is_local:
        comments = syntax_of(words.document).documentation(statement)
        start = min([start, *(span.start for span in comments if span.start)])
    part = removed(header, start, end)
    return Edit((part,)) if part else None
