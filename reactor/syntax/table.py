"""What a language's table says."""

from msgspec import Struct


class Language(Struct, frozen=True, kw_only=True):
    grammar: str
    """`module:function` that gives the tree-sitter grammar."""
    comments: frozenset[str]
    strings: frozenset[str]
    interpolations: frozenset[str] = frozenset()
