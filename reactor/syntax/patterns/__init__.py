"""Names the kind of an edit, from nothing but its lines and a few around them."""

from reactor.syntax.patterns.labels import pattern_of

__all__ = ["pattern_of"]
