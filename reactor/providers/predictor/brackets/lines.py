"""Reads statements off their indentation, since code with an open block does not parse."""

import re
from typing import NamedTuple

from reactor.text.text import split_lines
from reactor.workspace import Snapshot

_REACH = 6_000
_CONTINUES = re.compile(r"[)\]}.]|(?:else|elif|except|finally|catch)\b")
_LONG_QUOTE = re.compile(r"\"{3}|'{3}|`")


class Line(NamedTuple):
    start: int
    end: int
    indent: str
    code: str
    is_in_string: bool

    def closes(self, opener: "Line") -> bool:
        return self.indent == opener.indent and self.code.startswith("}")


def lines_from(document: Snapshot, offset: int) -> list[Line]:
    """The line at an offset, and those within reach below it."""
    text = document.text
    start, quote, lines = text.line_span(offset)[0], "", []
    start += text.value.startswith("\ufeff", start)
    for line in split_lines(text.value[start : text.line_span(start + _REACH)[1]]) or [""]:
        indent = line[: len(line) - len(line.lstrip(" \t"))]
        lines.append(Line(start, start + len(line), indent, line.strip(), bool(quote)))
        for found in _LONG_QUOTE.findall(line):
            quote = "" if found == quote else quote or found
        start += len(line)
    return lines


def statements_in(lines: list[Line], indent: str) -> list[list[Line]]:
    """The statements at one indentation, each with the blank lines after it."""
    statements: list[list[Line]] = []
    for line in lines:
        is_code = line.code and not line.is_in_string
        if is_code and len(line.indent) < len(indent):
            break
        is_commented = statements and statements[-1][-1].code.startswith(("#", "//", "@"))
        if is_code and line.indent == indent and not (_CONTINUES.match(line.code) or is_commented):
            statements.append([])
        if not statements:
            break
        statements[-1].append(line)
    return statements
