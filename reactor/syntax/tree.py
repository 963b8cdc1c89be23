"""One version of a document, and the questions that its tree answers."""

from typing import Literal

from tree_sitter import Node

from reactor.syntax.languages import TABLES
from reactor.syntax.parsing import Parsed, parse


class Syntax:
    """The syntax of one text. Nothing is parsed until a question needs it."""

    def __init__(self, language: str, text: str) -> None:
        self.language = language
        self.text = text
        self._table = TABLES.get(language)
        self._parsed: Parsed | None = None
        self._is_current = False

    def edited(self, text: str) -> "Syntax":
        """The syntax of a later version, which will reuse the last tree that was parsed."""
        if text == self.text:
            return self
        later = Syntax(self.language, text)
        later._parsed = self._parsed
        return later

    @property
    def has_grammar(self) -> bool:
        return self._table is not None

    @property
    def has_errors(self) -> bool:
        return self.has_grammar and self._root.has_error

    def context_at(self, offset: int) -> Literal["code", "string", "comment"]:
        """What the character at `offset` is part of. Interpolations are code."""
        if self._table is None:
            return "code"
        node: Node | None = self._root
        context: Literal["code", "string", "comment"] = "code"
        leaf = self._root.descendant_for_byte_range(offset, offset + 1)
        while node is not None and leaf is not None:
            if node.type in self._table.comments:
                context = "comment"
            elif node.type in self._table.strings and node.is_named:
                context = "string"
            elif node.type in self._table.interpolations:
                context = "code"
            node = node.child_with_descendant(leaf) if node != leaf else None
        return context

    @property
    def _root(self) -> Node:
        assert self._table is not None
        if self._parsed is None or not self._is_current:
            self._parsed = parse(self._table.grammar, self.text, self._parsed)
            self._is_current = True
        return self._parsed.tree.root_node
