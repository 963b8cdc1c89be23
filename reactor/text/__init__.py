"""Immutable texts and edits. Offsets count code points; only LF, CRLF and CR end a line."""

from reactor.text.diff import diff
from reactor.text.edit import Edit, Replacement, compose
from reactor.text.line_edit import LineEdit, LineReplacement
from reactor.text.rebase import rebase
from reactor.text.rooted_edit import RootedEdit
from reactor.text.text import Text

__all__ = [
    "Edit",
    "LineEdit",
    "LineReplacement",
    "Replacement",
    "RootedEdit",
    "Text",
    "compose",
    "diff",
    "rebase",
]
