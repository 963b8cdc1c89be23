"""Evaluates boosted trees quickly, in plain Python.

All trees share one integer, with a lane for each tree and a bit for each of its leaves. A feature
that is above a split's threshold clears the leaves on the split's low side. The lowest bit that is
left in a lane is the leaf that its tree would have reached.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate
from operator import and_, getitem
from struct import Struct as Layout

from msgspec import Struct

MOST_LEAVES = 32


class Tree(Struct, frozen=True, array_like=True):
    splits: Sequence[tuple[str, float, int]]
    """A feature, a threshold, and a bit for each leaf on the low side. A missing feature is low."""
    leaves: Sequence[float]


class Forest:
    def __init__(self, trees: Sequence[Tree]) -> None:
        self._lanes = Layout(f"<{len(trees)}I")
        self._leaves = [{1 << n: leaf for n, leaf in enumerate(tree.leaves)} for tree in trees]
        self._all = (1 << MOST_LEAVES * len(trees)) - 1
        self._ones = int.from_bytes(self._lanes.pack(*[1] * len(trees)), "little")
        cleared = defaultdict[str, defaultdict[float, int]](lambda: defaultdict(int))
        for index, tree in enumerate(trees):
            for feature, threshold, low_side in tree.splits:
                cleared[feature][threshold] |= low_side << MOST_LEAVES * index
        self._masks: dict[str, tuple[list[float], list[int]]] = {}
        for feature, found in cleared.items():
            thresholds = sorted(found)
            masks = (self._all ^ found[threshold] for threshold in thresholds)
            self._masks[feature] = thresholds, list(accumulate(masks, and_, initial=self._all))

    def score(self, features: Mapping[str, float]) -> float:
        alive = self._all
        for feature, value in features.items():
            if (known := self._masks.get(feature)) and (passed := bisect_left(known[0], value)):
                alive &= known[1][passed]
        lowest = alive ^ (alive & (alive - self._ones))
        reached = self._lanes.unpack(lowest.to_bytes(self._lanes.size, "little"))
        return sum(map(getitem, self._leaves, reached))
