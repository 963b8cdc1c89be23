"""Turns the changes of one `didChange` into one edit. Each refers to the text after the last."""

from collections.abc import Sequence

from reactor.lsp.protocol import ContentChange
from reactor.text import Edit, Text, diff
from reactor.text.text import split_lines

_MOST_COMPOSED = 64


def as_edit(changes: Sequence[ContentChange], text: Text) -> Edit:
    """Composing takes quadratic time, and a formatter sends thousands, so many are diffed."""
    if len(changes) > _MOST_COMPOSED:
        return diff(text.value, _after(changes, text.value))
    if not changes:
        return Edit()
    whole = last = _edit(changes[0], text)
    for change in changes[1:]:
        text = text.apply(last)
        last = _edit(change, text)
        whole = whole.then(last)
    return whole


def _edit(change: ContentChange, text: Text, first_line: int = 0) -> Edit:
    if change.range is None:
        return diff(text.value, change.text)
    ends = change.range.start, change.range.end
    start, end = sorted(text.offset(it.line - first_line, it.character) for it in ends)
    return Edit.replace(start, end, change.text)


def _after(changes: Sequence[ContentChange], text: str) -> str:
    lines = split_lines(text)
    for change in changes:
        if change.range is None:
            lines = split_lines(change.text)
            continue
        top, bottom = sorted((change.range.start.line, change.range.end.line))
        # With the line above, since a CR at its end and a new LF make one line end.
        near = slice(max(min(top, len(lines)) - 1, 0), max(bottom, 0) + 1)
        part = Text("".join(lines[near]))
        lines[near] = split_lines(_edit(change, part, near.start).apply(part.value))
    return "".join(lines)
