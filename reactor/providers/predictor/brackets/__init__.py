"""Finishes a block that the user opened in front of existing code."""

import re
from collections.abc import Iterator, Sequence

from reactor.nes import Request
from reactor.providers.predictor.brackets.lines import Line, lines_from, statements_in
from reactor.providers.predictor.candidate import Candidate
from reactor.providers.predictor.examples import Example
from reactor.syntax.statements import statements_of
from reactor.syntax.statements.table import Statements
from reactor.text import Edit, Replacement
from reactor.workspace import Snapshot, syntax_of

_OLDEST = 2
_DECLARED = re.compile(r"\s*(?:(?:const|let|var)(?: mut)? ([\w$, {}\[\]]+)|([\w, ]+) :?= )")
_WORD = re.compile(r"[^\W\d][\w$]*")
_SUBJECT = re.compile(r"([\w$]+)[.\[]")


def follow_brackets(request: Request, examples: Sequence[Example]) -> Iterator[Candidate]:
    for example in examples:
        if example.age > _OLDEST:
            return
        document = example.document
        table = statements_of(syntax_of(document)) if document else None
        if not (document and table and request.may_edit(example.uri)) or example.at is None:
            continue
        opens = re.fullmatch(table.opener, example.new.strip())
        if opens and not re.fullmatch(table.opener, example.old.strip()):
            yield from _finished(document, table, example, example.at)


def _finished(
    document: Snapshot, table: Statements, example: Example, at: int
) -> Iterator[Candidate]:
    syntax = syntax_of(document)
    opener, *below = lines_from(document, at)
    if not below or not below[0].code or not re.fullmatch(table.opener, opener.code):
        return
    if syntax.context_at(opener.start + len(opener.indent)) != "code":
        return
    if table.closer and not syntax.has_errors:
        return
    is_indented = len(below[0].indent) > len(opener.indent)
    statements = statements_in(below, below[0].indent)
    if not statements or len(below[0].indent) < len(opener.indent):
        return
    if is_indented and not table.closer:
        return
    wrapped = statements if is_indented else _belonging(table, opener, statements)
    body = [line for statement in wrapped for line in statement]
    while not body[-1].code:
        body.pop()
    parts = [] if is_indented else _indented(document, table, opener, body)
    if table.closer:
        following = next((line for line in below[len(body) :] if line.code), None)
        if is_indented and following and following.closes(opener):
            return
        parts.append(_closer(document, opener.indent + table.closer, body[-1]))
    edit = Edit.of(parts)
    if table.closer and syntax.edited(edit.apply(syntax.text)).has_errors:
        return
    is_whole = len(wrapped) == len(statements)
    evidence = {
        "is_indented": float(is_indented),
        "is_rest_of_block": float(is_whole),
        "statements": len(wrapped),
        "lines": len(body),
    }
    confidence = 0.75 if is_indented else 0.55 if is_whole else 0.5
    rule = "close the block" if is_indented else "put the code in the block"
    yield Candidate(document.uri, edit, rule, rule, confidence, example.age, "bracket", evidence)


def _belonging(table: Statements, opener: Line, statements: list[list[Line]]) -> list[list[Line]]:
    """The first statement, and on to the last that needs what the block tests, or would hide."""
    names = set(_WORD.findall(opener.code)[1:]) & {
        subject for line in statements[0] for subject in _SUBJECT.findall(line.code)
    } - {"self", "this"}
    count = 1
    for index, statement in enumerate(statements):
        words = {word for line in statement for word in _WORD.findall(line.code)}
        count = index + 1 if names & words else count
        if index < count and table.closer:
            for earlier in statements[:count]:
                declared = _DECLARED.match(earlier[0].code)
                names.update(_WORD.findall(declared[1] or declared[2]) if declared else ())
    return statements[:count]


def _indented(
    document: Snapshot, table: Statements, opener: Line, body: list[Line]
) -> list[Replacement]:
    level = _level(document, opener) or table.indent
    lines = (line for line in body if line.code and not line.is_in_string)
    return [Replacement(line.start, line.start, level) for line in lines]


def _level(document: Snapshot, opener: Line) -> str:
    """One level of indentation, as the nearest block above has it."""
    above = document.text.value[
        max(opener.start - 4_000, 0) : opener.start + len(opener.indent) + 1
    ]
    steps = re.findall(r"(?m)^([ \t]*)\S.*[{:]\r?\n(?=\1([ \t]+)\S)", above)
    return steps[-1][1] if steps else ""


def _closer(document: Snapshot, text: str, last: Line) -> Replacement:
    ending = document.text.line_ending
    is_ended = document.text.value[last.end - 1] in "\r\n"
    return Replacement(last.end, last.end, text + ending if is_ended else ending + text)
