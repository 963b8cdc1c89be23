"""Evaluates boosted trees quickly, in plain Python.

All trees share one integer, with a lane for each tree and a bit for each of its leaves. A feature
that is above a split's threshold clears the leaves on the split's low side. The lowest bit that is
left in a lane is the leaf that its tree would have reached.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from operator import and_, getitem
from struct import Struct as Layout

from msgspec import Struct

MOST_LEAVES = 32


class Tree(Struct, frozen=True, array_like=True):
    splits: Sequence[tuple[int, float, int]]
    """Each has a column, a threshold, and a bit for each leaf on its low side."""
    leaves: Sequence[float]


class Forest:
    """Sums the leaves that a row of features reaches."""

    def __init__(self, trees: Sequence[Tree]) -> None:
        self._lanes = Layout(f"<{len(trees)}I")
        self._leaves = [{1 << n: leaf for n, leaf in enumerate(tree.leaves)} for tree in trees]
        self._all = (1 << MOST_LEAVES * len(trees)) - 1
        self._ones = int.from_bytes(self._lanes.pack(*[1] * len(trees)), "little")
        cleared = defaultdict[int, defaultdict[float, int]](lambda: defaultdict(int))
        for index, tree in enumerate(trees):
            for column, threshold, low_side in tree.splits:
                cleared[column][threshold] |= low_side << MOST_LEAVES * index
        self._masks: dict[int, tuple[list[float], list[int]]] = {}
        for column, found in cleared.items():
            thresholds = sorted(found)
            masks = (self._all ^ found[threshold] for threshold in thresholds)
            self._masks[column] = thresholds, list(accumulate(masks, and_, initial=self._all))

    def score(self, row: Sequence[float]) -> float:
        alive = self._all
        for column, (thresholds, masks) in self._masks.items():
            if passed := bisect_left(thresholds, row[column]):
                alive &= masks[passed]
        lowest = alive ^ (alive & (alive - self._ones))
        reached = self._lanes.unpack(lowest.to_bytes(self._lanes.size, "little"))
        return sum(map(getitem, self._leaves, reached))
