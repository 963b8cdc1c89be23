"""Tells a person's change from a formatter's or a checkout's."""

from reactor.text import diff
from reactor.workspace.events import Change
from reactor.workspace.steps import steps_between

_MOST_UNLIKE_PLACES = 3
_STYLE = str.maketrans("'`", '""', " \t\r\n,;()")


def is_from_tool(change: Change) -> bool:
    """A person changes a few places at once, or many in the same way. A tool does more."""
    if change.origin:
        return change.origin == "tool"
    if _is_one_key(change):
        return False
    whole = change.edit.as_one(change.before.value)
    old = change.before.value[whole.start : whole.end]
    steps = steps_between(old, whole.text)
    if len(steps) > 1 and old.translate(_STYLE) == whole.text.translate(_STYLE):
        return True
    written = {part.text for step in steps for part in diff(step.old, step.new).replacements}
    return len(written) > _MOST_UNLIKE_PLACES


def _is_one_key(change: Change) -> bool:
    """The same text at every cursor, in place of no more than part of a line."""
    parts, before = change.edit.replacements, change.before.value
    return all(
        part.text == parts[0].text and not (part.text and "\n" in before[part.start : part.end])
        for part in parts
    )
