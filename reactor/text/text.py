"""An immutable text, with its lines and UTF-16 positions as views."""

import re
from functools import cached_property

from msgspec import Struct

from reactor.text.edit import Edit
from reactor.text.line_starts import LINE_END as LINE_END
from reactor.text.line_starts import LineStarts

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


def split_lines(text: str) -> list[str]:
    """Lines with their ends. Unlike `str.splitlines`, a form feed or U+2028 ends none."""
    return _LINE.findall(text)


class Text(Struct, frozen=True, dict=True):
    """Lines count from 0. After a final line end comes one more line, which is empty."""

    value: str = ""

    def __len__(self) -> int:
        return len(self.value)

    def __str__(self) -> str:
        return self.value

    @cached_property
    def _line_starts(self) -> LineStarts:
        return LineStarts.of(self.value)

    @property
    def line_count(self) -> int:
        return len(self._line_starts)

    @property
    def line_ending(self) -> str:
        """The first line's end, or LF."""
        found = LINE_END.search(self.value)
        return found[0] if found else "\n"

    def line_at(self, offset: int) -> int:
        return self._line_starts.line_at(offset)

    def line_start(self, line: int) -> int:
        """The offset of a line; past the last one, the end of the text."""
        starts = self._line_starts
        return starts.start(max(line, 0)) if line < len(starts) else len(self.value)

    def lines(self, start: int, end: int) -> str:
        return self.value[self.line_start(start) : self.line_start(end)]

    def line_span(self, offset: int) -> tuple[int, int]:
        """Where the line around an offset starts, and where the next one does."""
        value = self.value
        if offset > 0 and value[offset - 1 : offset + 1] == "\r\n":
            offset -= 1
        start = value.rfind("\n", 0, offset) + 1
        start = value.rfind("\r", start, offset) + 1 or start
        end = LINE_END.search(value, offset)
        return start, end.end() if end else len(value)

    def position(self, offset: int, *, code_points: bool = False) -> tuple[int, int]:
        """Returns the line and column of an offset, clamped to the text.

        The column counts UTF-16 units, as LSP does, or else `code_points`.
        """
        offset = max(offset, 0)
        line = self.line_at(offset)
        before = self.value[self._line_starts.start(line) : offset]
        pairs = 0 if code_points or before.isascii() else len(_ASTRAL.findall(before))
        return line, len(before) + pairs

    def offset(self, line: int, column: int, *, code_points: bool = False) -> int:
        """Returns the offset of a line and column, clamped to the line and to the text.

        The column counts UTF-16 units, as LSP does, or else `code_points`.
        """
        start = self.line_start(line)
        content = self.value[start : self.line_start(max(line, 0) + 1)].rstrip("\r\n")
        if not (code_points or content.isascii()):
            for wide in _ASTRAL.finditer(content):
                column -= wide.start() < column
        return start + max(0, min(column, len(content)))

    def apply(self, edit: Edit) -> "Text":
        result = Text(edit.apply(self.value))
        if starts := self.__dict__.get("_line_starts"):
            result.__dict__["_line_starts"] = starts.edited(edit, result.value)
        return result
