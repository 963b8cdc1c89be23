"""What the rules for whole lines share."""

from collections.abc import Iterable

from reactor.providers.predictor.repeats.naming import imbalance
from reactor.providers.predictor.repeats.shelf import Line
from reactor.text import Edit
from reactor.text.tokens import indent_of

_LONGEST_STATEMENT = 40


def reindented(lines: Iterable[str], old: str, new: str) -> str:
    return "".join(
        new + line.removeprefix(old) if line.strip() and line.startswith(old) else line
        for line in lines
    )


def replacing(line: Line, span: range, block: str) -> Edit:
    """Put a block in place of some lines of `line`'s document. The last may lack its line end."""
    text = line.document.text
    start, end = text.line_start(span.start), text.line_start(span.stop)
    block = block.rstrip("\r\n") + "\n" if block and block[-1] not in "\r\n" else block
    if end == len(text) and text.value[-1:] not in "\r\n" and block:
        block = "\n" * (start == end) + block.removesuffix("\n").removesuffix("\r")
    return Edit.replace(start, end, block)


def statement_at(line: Line) -> range | None:
    """What begins on a line: up to its closing bracket, or to the end of its indented body."""
    lines, depth = line.page.lines, 0
    for number in range(line.number, min(line.number + _LONGEST_STATEMENT, len(lines))):
        depth += imbalance(lines[number])
        following = next((it for it in lines[number + 1 : number + 4] if it.strip()), "")
        if depth < 0:
            return None
        if depth == 0 and len(indent_of(following)) <= len(line.indent):
            return range(line.number, number + 1)
    return None
