"""Describes how like the context the code before each place is, and where that place lies."""

import numpy as np

from reactor.index.corpus import TRAITS
from reactor.index.tokens import Positions
from reactor.index.vocabulary import LINE_END
from reactor.providers.completer.context import Context
from reactor.providers.completer.network import Floats
from reactor.providers.completer.retrieval import WINDOW, Retrieval

FEATURES = (
    *("same_1", "same_2", "same_3", "same_4", "same_near", "same_mid", "same_far"),
    *("same_on_line", "same_line_start", "same_above", "rare_near", "rare_far"),
    *("shape_1", "shape_2", "shape_3", "shape_4", "shape_near", "shape_mid", "shape_far"),
    *("shape_on_line", "shape_line_start", "shape_above", "rare_shape_near", "rare_shape_far"),
    *("shared_near", "shared_far", "exact_length", "exact_rarity"),
    *TRAITS,
    *("above", "below", "just_above", "just_below", "edited_now", "edited_lately"),
    *("column", "prefix", "context_rarity"),
)

_BACK = np.arange(WINDOW)[::-1]
_DECAYS = np.stack([(1 - rate) * rate**_BACK for rate in (0.6, 0.85, 0.95)], 1).astype(np.float32)
_LAST = np.stack([back == _BACK for back in range(4)], 1)
_LENGTHS = np.log1p(np.arange(WINDOW + 1, dtype=np.float32)) / 2
_NEVER = 1e9


def _kernel(column: int) -> Floats:
    """Weighs each code of a window for the `same` features, when `column` are on the last line."""
    on_line = (column - 1 > _BACK) / max(column - 1, 1)
    above = (column < _BACK) * 0.1 * 0.9 ** np.maximum(_BACK - column - 1, 0)
    spans = np.stack((on_line, column == _BACK, above), 1)
    return np.hstack((_LAST, _DECAYS, spans, _DECAYS[:, 1:]), dtype=np.float32)


_KERNELS = np.stack([_kernel(column) for column in range(WINDOW + 1)])
_SPAN = _KERNELS.shape[2]


class Likeness:
    """Compares tokens one by one, then with all words alike, and then in any order."""

    def __init__(self, retrieval: Retrieval) -> None:
        self._retrieval, self._corpus = retrieval, retrieval.corpus
        self._shapes = retrieval.corpus.vocabulary.shapes
        self._weights = np.zeros(len(self._shapes) // 2, np.float32)
        corpus = self._corpus
        # One more row stands for every place in a file that is not open.
        self._ages = np.append(corpus.ages, _NEVER).astype(np.float32)

    def of(self, places: Positions, context: Context, prefix: str) -> Floats:
        """Gives a row of `FEATURES` for each place."""
        retrieval, corpus = self._retrieval, self._corpus
        query = np.array(context.codes[-WINDOW:], np.int32)
        windows, numbers = retrieval.windows[places - WINDOW], query >> 1
        rarity = retrieval.rarity(numbers)
        kernel = _KERNELS[min(context.column, WINDOW)].copy()
        kernel[:, -2:] *= 2 * rarity[:, None]
        rows = np.empty((len(FEATURES), len(places)), np.float32)

        is_same = windows == query
        has_shape = self._shapes.take(windows) == self._shapes.take(query)
        rows[:_SPAN] = is_same.astype(np.float32).dot(kernel).T
        rows[_SPAN : 2 * _SPAN] = has_shape.astype(np.float32).dot(kernel).T
        self._weights[numbers] = 4 * rarity * rarity * (query != LINE_END)
        rows[2 * _SPAN : 2 * _SPAN + 2] = self._weights.take(windows >> 1).dot(_DECAYS[:, 1:]).T
        self._weights[numbers] = 0

        is_same[:, 0] = False
        exact, at = is_same[:, ::-1].argmin(1), 2 * _SPAN + 2
        rows[at] = _LENGTHS.take(exact)
        rows[at + 1] = np.log1p(rarity[::-1].cumsum() - rarity[::-1]).take(exact)
        rows[at + 2 : at + 2 + len(TRAITS)] = corpus.traits.take(retrieval.owners.take(places), 0).T

        offsets = (places - corpus.cursor).astype(np.float32)
        sides = np.array((offsets < 0, offsets >= 0)) * rows[at + 2]
        distances = abs(offsets - context.column)
        rows[-9:-7] = sides * (1 - np.log1p(distances) / 11)
        rows[-7:-5] = sides * (10 / (10 + distances))
        ages = self._ages.take(places, mode="clip")
        rows[-5], rows[-4] = 100 / (100 + ages), 3_000 / (3_000 + ages)
        rows[-3], rows[-2] = _LENGTHS[min(context.column, WINDOW)], _LENGTHS[min(len(prefix), 9)]
        rows[-1] = rarity.dot(_DECAYS[:, 0])
        return rows.T
