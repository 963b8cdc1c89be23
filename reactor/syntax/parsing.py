"""From text to tree, with offsets that count code points."""

import re
from functools import cache
from importlib import import_module
from typing import NamedTuple

import tree_sitter
from rapidfuzz.distance import Postfix, Prefix
from tree_sitter import Parser, Tree

from reactor.syntax.table import Language

_FOREIGN = re.compile(r"[^\x01-\x7f]")
_LONE_CR = re.compile(rb"\r(?!\n)")


class Parsed(NamedTuple):
    shadow: bytes
    tree: Tree


def parse(table: Language, text: str, earlier: Parsed | None) -> Parsed:
    """Parse `text`, reusing whatever it shares with an earlier version."""
    shadow = table.mend(_shadow(text))
    parser = Parser(_load(table.grammar))
    if earlier is None:
        return Parsed(shadow, parser.parse(shadow))
    return Parsed(shadow, parser.parse(shadow, _edited(earlier, shadow)))


@cache
def _load(grammar: str) -> tree_sitter.Language:
    module, _, function = grammar.partition(":")
    return tree_sitter.Language(getattr(import_module(module), function)())


def _shadow(text: str) -> bytes:
    """The text with one ASCII byte per code point, so that tree-sitter's offsets are ours."""
    if not text.isascii() or "\0" in text:
        # A form feed is white space that does not indent, so a BOM leaves the first line alone.
        text = _FOREIGN.sub(lambda m: "x" if f"x{m[0]}".isidentifier() else "\f", text)
    return _LONE_CR.sub(b"\n", text.encode("ascii"))


def _edited(earlier: Parsed, new: bytes) -> Tree:
    old = earlier.shadow
    start = Prefix.similarity(old, new)
    suffix = Postfix.similarity(old[start:], new[start:])
    old_end, new_end = len(old) - suffix, len(new) - suffix
    tree = earlier.tree.copy()
    tree.edit(
        start, old_end, new_end, _point(old, start), _point(old, old_end), _point(new, new_end)
    )
    return tree


def _point(shadow: bytes, offset: int) -> tuple[int, int]:
    return shadow.count(b"\n", 0, offset), offset - shadow.rfind(b"\n", 0, offset) - 1
