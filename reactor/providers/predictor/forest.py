"""Evaluates boosted trees quickly, in plain Python.

All trees share one integer, with a byte for each tree and a bit for each of its leaves. A feature
that is above a split's threshold clears the leaves on the split's low side. The lowest bit that is
left in a byte is the leaf that its tree would have reached.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate
from operator import and_, getitem

from msgspec import Struct

MOST_LEAVES = 8
_LOWEST_BIT = bytes(max((byte & -byte).bit_length() - 1, 0) for byte in range(256))


class Tree(Struct, frozen=True, array_like=True):
    splits: Sequence[tuple[str, float, int]]
    """A feature, a threshold, and a bit for each leaf on the low side. A missing feature is low."""
    leaves: Sequence[float]


class Forest:
    def __init__(self, trees: Sequence[Tree]) -> None:
        self._leaves = [tree.leaves for tree in trees]
        self._all = (1 << MOST_LEAVES * len(trees)) - 1
        splits = defaultdict[str, list[tuple[float, int]]](list)
        for index, tree in enumerate(trees):
            for feature, threshold, low_side in tree.splits:
                splits[feature].append((threshold, self._all ^ low_side << MOST_LEAVES * index))
        self._masks = {
            feature: (
                [threshold for threshold, _ in sorted(found)],
                list(accumulate((mask for _, mask in sorted(found)), and_, initial=self._all)),
            )
            for feature, found in splits.items()
        }

    def score(self, features: Mapping[str, float]) -> float:
        alive = self._all
        for feature, value in features.items():
            if known := self._masks.get(feature):
                alive &= known[1][bisect_left(known[0], value)]
        reached = alive.to_bytes(len(self._leaves), "little").translate(_LOWEST_BIT)
        return sum(map(getitem, self._leaves, reached))
