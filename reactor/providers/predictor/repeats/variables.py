"""Finishes extracting an expression into a variable."""

import re
from collections.abc import Iterator
from itertools import islice

from reactor.providers.predictor.candidate import Candidate
from reactor.providers.predictor.repeats.lesson import Lesson, quoted
from reactor.providers.predictor.repeats.naming import imbalance, offsets_in
from reactor.providers.predictor.repeats.shelf import Line, Shelf
from reactor.text import Edit, Replacement
from reactor.text.tokens import indent_of

_ASSIGNMENT = re.compile(
    r"(?:[\w<>\[\],.]++ )*?((?:self\.|this\.)?[^\W\d]\w*)(?:: [^=]+)? :?= (.{4,}?)(?<![,;]);?"
)
_PLAIN_VALUE = re.compile(r"(?i)true|false|none|null|undefined|\W*")
_ASSIGNS = re.compile(r" ?:?=(?!=)")
_MOST_ASSIGNMENTS = 3
_MOST_PLACES = 3


def use_new_variables(lesson: Lesson, shelf: Shelf) -> Iterator[Candidate]:
    before, after = dict(_assignments(lesson.old)), dict(_assignments(lesson.new))
    for name in islice((name for name in after if name not in before), _MOST_ASSIGNMENTS):
        value = after[name]
        edits = ((it, _substituted(it, value, name)) for it in _in_scope(lesson, shelf, value))
        found = [(line, edit) for line, edit in edits if edit]
        for rank, (line, edit) in enumerate(found[: shelf.places(_MOST_PLACES)]):
            yield lesson.candidate(
                "extraction",
                f"use {quoted(name)} for {quoted(value)}",
                line,
                range(line.number, line.number + 1),
                edit.shifted(line.start() + len(line.indent)),
                places=len(found),
                rank=rank,
                removed_length=len(value),
                added_length=len(name),
                line_length=len(line.content),
            )


def _assignments(lines: list[str]) -> Iterator[tuple[str, str]]:
    for line in lines:
        found = _ASSIGNMENT.fullmatch(line.strip())
        if found and not imbalance(found[2]) and not _PLAIN_VALUE.fullmatch(found[2]):
            yield found[1], found[2]


def _in_scope(lesson: Lesson, shelf: Shelf, text: str) -> Iterator[Line]:
    """The lines that hold `text`, from the assignment to the end of its block."""
    example = lesson.newest
    if example.document is None or example.at is None:
        return
    depth = len(indent_of(next(filter(str.strip, lesson.new))))
    number = example.document.text.line_at(example.at) + len(lesson.new)
    for line in shelf.holding(text):
        if line.page.uri == example.uri and line.number >= number:
            passed = line.page.lines[number : line.number + 1]
            if any(it.strip() and len(indent_of(it)) < depth for it in passed):
                return
            number = line.number
            yield line


def _substituted(line: Line, old: str, new: str) -> Edit:
    """Neither a member of the same name nor the target of an assignment is a use."""
    content = line.content
    if (new, old) in _assignments([content]):
        return Edit()
    return Edit.of(
        Replacement(at, at + len(old), new)
        for at in offsets_in(content, old)
        if not content.endswith(".", 0, at) and not _ASSIGNS.match(content, at + len(old))
    )
