"""tree-sitter, behind a few questions."""

from reactor.syntax.languages import language_of
from reactor.syntax.tree import Syntax

__all__ = ["Syntax", "language_of"]
