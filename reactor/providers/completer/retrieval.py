"""Finds the places in a corpus whose preceding code is like a context."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from reactor.index.corpus import TRAITS, Corpus
from reactor.index.tokens import OPEN_TOKENS, PADDING, Positions
from reactor.index.vocabulary import LINE_END, Codes
from reactor.providers.completer.context import Context
from reactor.providers.completer.network import Floats

WINDOW = 40
"""How many codes before a place are compared with the context."""

_GLANCE = 12
"""How many are compared to choose the places that are worth a closer look."""
_DECAY = (0.85 ** np.arange(_GLANCE)[::-1]).astype(np.float32)
_BONUS = {"is_this_file": 0.15, "same_suffix": 0.3, "nearness": 0.2}
_SMALLEST_CORPUS = 20_000
_MOST_GLANCED_AT = 256
_NEAR_THE_CURSOR = 24
_KEPT, _FOLLOWED = 28, 3
_TOKENS_FOLLOWED, _LINES_FOLLOWED, _RARE_TOKENS_FOLLOWED = 7, 6, 3
_LONGEST_FOLLOWED_LINE = 12
_WORDS_FOR_A_PREFIX, _PLACES_FOR_A_WORD = 16, 8
_MOST_REMEMBERED = 2_000


class Retrieval:
    """Searches one corpus, and remembers each search, since the next key repeats most of them.

    A *place* is the position of a token that may come next. Places come from three searches: those
    after the context's last token; those that matched a few tokens ago, moved on, so that a line
    with another name in it still counts; and the lines below those like the line above.
    """

    def __init__(self, corpus: Corpus) -> None:
        index = corpus.index
        self.corpus, self.codes, self.owners = corpus, index.codes, index.owners
        self.windows: Codes = sliding_window_view(index.codes, WINDOW)
        self._glances: Codes = sliding_window_view(index.codes, _GLANCE)
        self._open = index.codes[PADDING : corpus.open_end]
        self._open_counts = np.bincount(self._open >> 1, minlength=len(index.vocabulary.words) + 1)
        self._scale = 1 / math.log(max(index.size + len(self._open), _SMALLEST_CORPUS))
        bonus = corpus.traits.dot(np.array([_BONUS.get(it, 0) for it in TRAITS], np.float32))
        self._bonus = np.where(corpus.is_live, bonus, -np.inf).astype(np.float32)
        above = np.flatnonzero(index.codes[max(corpus.cursor - 400, 0) : corpus.cursor] == LINE_END)
        self._line_starts = above[-_LINES_FOLLOWED - 1 :] + max(corpus.cursor - 400, 0) + 1
        self._found: dict[tuple[int, ...], tuple[Positions, Positions]] = {}
        self._below: dict[tuple[int, ...], Positions] = {}

    def rarity(self, numbers: NDArray[np.integer]) -> Floats:
        """Gives from 0 to 1 how rare each of these tokens is."""
        counts = self.corpus.index.counts.take(numbers) + self._open_counts.take(
            numbers, mode="clip"
        )
        rarity: Floats = 1 - np.log1p(counts, dtype=np.float32) * self._scale
        return rarity

    def places(self, context: Context, prefix: str) -> Positions:
        """Gives the places to learn the next token from, some of them for its typed `prefix`."""
        codes, column = context.codes, context.column
        found = [self._after(codes[-_GLANCE:])[0]]
        found += (
            self._after(codes[-_GLANCE - back : -back])[1] + back
            for back in range(1, _TOKENS_FOLLOWED + 1)
        )
        if column <= _LONGEST_FOLLOWED_LINE:
            found.append(self._lines_below(codes[: len(codes) - column]) + column)
        if prefix.strip():
            found += self._starting_with(codes[-_GLANCE:], prefix)
        places = np.array(list(dict.fromkeys(np.concatenate(found).tolist())), np.intp)
        return places[self.corpus.is_live.take(self.owners.take(places))]

    def _after(self, codes: tuple[int, ...]) -> tuple[Positions, Positions]:
        """Gives the good places after the last code, and the very best of them."""
        if codes not in self._found:
            if len(self._found) > _MOST_REMEMBERED:
                self._found.clear()
                self._below.clear()
            nearby = self._narrowed((self._open == codes[-1]).nonzero()[0] + (PADDING + 1), codes)
            afar = self.corpus.index.after(codes, _MOST_GLANCED_AT * 3 // 4)
            nearby, afar = self._best(codes, nearby, afar[self.codes.take(afar - 1) == codes[-1]])
            best = np.concatenate((nearby[:_FOLLOWED], afar[:_FOLLOWED]))
            self._found[codes] = np.concatenate((nearby, afar)), best
        return self._found[codes]

    def _narrowed(self, places: Positions, codes: tuple[int, ...], matched: int = 1) -> Positions:
        """Of too many places, keeps those that match longest, the nearest, and a sample."""
        kept = []
        while len(places) > _MOST_GLANCED_AT // 2 and matched < len(codes):
            at = int(places.searchsorted(self.corpus.cursor))
            if not kept:
                kept.append(places[max(at - _NEAR_THE_CURSOR, 0) : at + _NEAR_THE_CURSOR // 2])
            matched += 1
            wider, places = places, places[self.codes.take(places - matched) == codes[-matched]]
        if not kept:
            return places
        samples = (it[:: 1 + len(it) * 2 // _MOST_GLANCED_AT] for it in (places, wider))
        return np.unique(np.concatenate((*kept, *samples)))

    def _best(
        self, codes: Sequence[int], nearby: Positions, afar: Positions
    ) -> tuple[Positions, Positions]:
        """Gives the likeliest places in the open documents, and in the other files, best first."""
        places, query = np.concatenate((nearby, afar)), np.array(codes, np.int32)
        scores = (self._glances[places - _GLANCE] == query).dot(self.rarity(query >> 1) * _DECAY)
        scores += self._bonus.take(self.owners.take(places))
        scores[: len(nearby)] += 100 / (200 + abs(nearby - self.corpus.cursor))
        scores = -scores
        return (
            nearby.take(scores[: len(nearby)].argsort(kind="stable")[:_KEPT]),
            afar.take(scores[len(nearby) :].argsort(kind="stable")[:_KEPT]),
        )

    def _lines_below(self, codes: tuple[int, ...]) -> Positions:
        """Gives the starts of the last lines, and of those below lines like the one in `codes`."""
        key = codes[-2 * _GLANCE :]
        if key not in self._below:
            rarity = self.rarity(np.array(key[-_GLANCE:]) >> 1)
            backs = (_GLANCE - 1 - rarity.argsort(kind="stable")[-_RARE_TOKENS_FOLLOWED:]).tolist()
            like = np.concatenate([self._after(key[_GLANCE - n : len(key) - n])[1] for n in backs])
            ends = (self.windows[like] == LINE_END).argmax(1)
            self._below[key] = np.concatenate((like + ends + 1, self._line_starts))
        return self._below[key]

    def _starting_with(self, codes: tuple[int, ...], prefix: str) -> tuple[Positions, Positions]:
        index = self.corpus.index
        numbers = index.vocabulary.starting_with(prefix.lstrip())
        is_wanted = np.zeros(len(index.vocabulary.words), np.bool_)
        is_wanted[numbers] = True
        nearby = is_wanted.take(self._open >> 1).nonzero()[0] + PADDING
        common = numbers[index.counts.take(numbers).argsort(kind="stable")[-_WORDS_FOR_A_PREFIX:]]
        afar = np.concatenate(
            [nearby[:0]]
            + [
                index.after((*codes, 2 * number + (prefix[0] == " ")), _PLACES_FOR_A_WORD) - 1
                for number in common.tolist()
            ]
        )
        afar = afar[(afar >= OPEN_TOKENS) & is_wanted.take(self.codes.take(afar) >> 1)]
        return self._best(codes, self._narrowed(nearby, codes, matched=0), afar)
