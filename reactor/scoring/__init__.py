"""Makes past commits again, step by step, to see how much reactor would have helped."""

from reactor.scoring.programmer import Programmer, is_fair_size
from reactor.scoring.tally import Keys, Tally

SUFFIXES = frozenset({".py", ".ts", ".tsx", ".js", ".jsx", ".mjs", ".go", ".rs", ".java"})

__all__ = ["SUFFIXES", "Keys", "Programmer", "Tally", "is_fair_size"]
