"""Gives the chance of each token that may come next."""

import math
from typing import NamedTuple

import numpy as np

from reactor.index.corpus import Corpus
from reactor.index.tokens import PADDING, Positions
from reactor.index.vocabulary import BOUNDARY, LINE_END, Kind
from reactor.providers.completer import likeness
from reactor.providers.completer.adaptation import Way, adapted
from reactor.providers.completer.context import CLOSERS, LENGTH, QUOTES, Context
from reactor.providers.completer.likeness import Likeness
from reactor.providers.completer.network import Floats, network
from reactor.providers.completer.retrieval import Retrieval

_VOTERS = ("is_this_file", "is_open", "same_1", "same_2", "same_line_start", "edited_lately")
_VOTES = ("weight", "softened", "count", *_VOTERS, *(f"count_{name}" for name in _VOTERS))
FEATURES = (
    *(f"best_{name}" for name in likeness.FEATURES),
    *(f"{name}_{kind}" for kind in ("total", "share") for name in _VOTES),
    *("rarity", "count_in_file", "last_seen", "best_score"),
    *(f"adapted_{way.name.lower()}" for way in Way),
    *("adapted_sources", "adapted_away", "is_word", "is_number", "is_indentation", "ends_line"),
    *("follows_blank_line", "is_spaced", "length", "is_typed_whole", "count_in_context"),
    *("recency", "is_on_line", "follows_same_token", "closes", "closes_wrongly", "is_quote"),
    *("in_quote", "in_comment", "has_open_bracket", "is_prefix_known", "fitting_share", "mass"),
)

_VOTER_COLUMNS = [likeness.FEATURES.index(name) for name in _VOTERS]
_MOST_COPIED, _MOST_ADAPTED, _MOST_RECENT = 5, 4, 2
_LEAST_WEIGHT_TO_ADAPT = 0.04
_NEAR = 120
_HIGHEST_SCORE = 30.0
_MOST_REMEMBERED = 2_000


class Choice(NamedTuple):
    """A token that may come next, and the place that it was mainly learned from."""

    code: int
    chance: float
    place: int
    is_adapted: bool


class Candidates(NamedTuple):
    codes: list[int]
    places: list[int]
    is_adapted: list[bool]
    rows: Floats


class _Adaptations(NamedTuple):
    """The adapted codes, each with the weight behind each `Way`, and then how many places agree."""

    support: dict[int, list[float]]
    first_place: dict[int, int]
    away: dict[int, float]


class TokenModel:
    """Lets the places in a corpus vote on the next token, as they have it or adapted.

    One network weighs each place. Another turns the votes for each candidate into a chance, and
    leaves some over for a token that is none of them.
    """

    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.vocabulary = corpus, corpus.vocabulary
        self.retrieval = Retrieval(corpus)
        self.likeness = Likeness(self.retrieval)
        size, own = (
            len(self.vocabulary.words) + 1,
            corpus.index.codes[PADDING : corpus.own_end] >> 1,
        )
        self._own_counts = np.bincount(own, minlength=size)
        above = own[: corpus.cursor - PADDING]
        self._last_seen = np.full(size, np.inf, np.float32)
        self._last_seen[above] = np.arange(len(above), 0, -1)
        self._choices: dict[tuple[Context, str], list[Choice]] = {}

    def choices(self, context: Context, prefix: str = "") -> list[Choice]:
        """Gives the likely next tokens that begin with `prefix`, best first."""
        key = context, prefix
        if key not in self._choices:
            if len(self._choices) > _MOST_REMEMBERED:
                self._choices.clear()
            self._choices[key] = self._rated(self.candidates(context, prefix))
        return self._choices[key]

    def _rated(self, found: Candidates | None) -> list[Choice]:
        if found is None:
            return []
        scores = network("tokens", FEATURES)(found.rows).tolist()
        odds = [math.exp(min(score, _HIGHEST_SCORE)) for score in scores]
        total = 1 + sum(odds)
        chances = (each / total for each in odds)
        choices = map(Choice, found.codes, chances, found.places, found.is_adapted)
        return sorted(choices, key=lambda choice: -choice.chance)

    def fitting(self, codes: list[int], prefix: str) -> list[bool]:
        """Tells for each code whether its text begins with `prefix`."""
        text = self.vocabulary.text
        fits = {code: code != BOUNDARY and text(code).startswith(prefix) for code in set(codes)}
        return [fits[code] for code in codes]

    def candidates(self, context: Context, prefix: str) -> Candidates | None:
        """Gives the tokens that begin with `prefix` and have any support, with their `FEATURES`."""
        if not len(places := self.retrieval.places(context, prefix)):
            return None
        rows = self.likeness.of(places, context, prefix)
        scores = network("places", likeness.FEATURES)(rows)
        order = (-scores).argsort(kind="stable")
        places, rows, scores = places.take(order), rows.take(order, 0), scores.take(order)
        weights = np.exp(np.minimum(scores, _HIGHEST_SCORE))
        following = self.retrieval.codes.take(places)
        listed = following.tolist()
        if prefix:
            is_fitting = np.array(self.fitting(listed, prefix))
        else:
            is_fitting = following != BOUNDARY
        copied = list(dict.fromkeys(following[is_fitting].tolist()))[:_MOST_COPIED]
        changes = self._adaptations(places, listed, weights, context)
        others = [*changes.support, *self._recent(context, prefix)]
        others = [it for it, fits in zip(others, self.fitting(others, prefix), strict=True) if fits]
        if not (codes := list(dict.fromkeys(copied + others))):
            return None
        best = [
            min(
                listed.index(it) if it in listed else LENGTH**2,
                changes.first_place.get(it, LENGTH**2),
            )
            for it in codes
        ]
        has_place = np.array([at < len(listed) for at in best])
        best = [at if at < len(listed) else 0 for at in best]

        voters = rows.take(_VOTER_COLUMNS, 1)
        ballots = np.empty((len(places), len(_VOTES)), np.float32)
        ballots[:, 0], ballots[:, 1], ballots[:, 2] = weights, np.sqrt(weights), 1
        ballots[:, 3 : 3 + len(_VOTERS)] = voters * weights[:, None]
        ballots[:, 3 + len(_VOTERS) :] = voters
        wanted = np.array(codes, np.int32)
        votes = (wanted[:, None] == following).astype(np.float32).dot(ballots)
        cast = is_fitting.astype(np.float32).dot(ballots)
        numbers, mass = wanted >> 1, float(weights.sum())
        facts = (
            self.retrieval.rarity(numbers),
            np.log1p(self._own_counts.take(numbers, mode="clip")),
            1 / np.log2(2 + self._last_seen.take(numbers, mode="clip")),
            scores.take(best) * has_place,
        )
        shared = (
            bool(context.quote),
            context.in_comment,
            bool(context.brackets and context.brackets[-1].line == context.line),
            prefix.lstrip() in self.vocabulary and self._is_used(prefix.lstrip()),
            cast[0] / mass,
            math.log(mass + 1e-6),
        )
        described = [
            (*self._described(it, context, prefix, changes, mass), *shared) for it in codes
        ]
        columns = (
            rows.take(best, 0) * has_place[:, None],
            np.log(votes + 0.01),
            votes / (cast + 1e-6),
            np.array(facts).T,
            np.array(described, np.float32),
        )
        is_adapted = [listed[at] != code for at, code in zip(best, codes, strict=True)]
        table = np.concatenate(columns, 1, dtype=np.float32)
        return Candidates(codes, places.take(best).tolist(), is_adapted, table)

    def _is_used(self, word: str) -> bool:
        number = self.vocabulary[word] >> 1
        in_file = number < len(self._own_counts) and self._own_counts[number]
        return bool(in_file or self.corpus.index.counts[number])

    def _adaptations(
        self, places: Positions, following: list[int], weights: Floats, context: Context
    ) -> _Adaptations:
        found = _Adaptations({}, {}, {})
        heaviest = weights[:_MOST_ADAPTED].tolist()
        for at, (place, weight) in enumerate(
            zip(places[:_MOST_ADAPTED].tolist(), heaviest, strict=True)
        ):
            code = following[at]
            if weight < _LEAST_WEIGHT_TO_ADAPT * heaviest[0] or self.vocabulary.shapes[code] >= 0:
                continue
            before = self.retrieval.codes[place - LENGTH : place].tolist()
            is_near = 0 < self.corpus.cursor - place < _NEAR
            if change := adapted(code, before, context, self.vocabulary, is_near=is_near):
                support = found.support.setdefault(change[0], [0.0] * (len(Way) + 1))
                support[change[1]] += weight
                support[-1] += 1
                found.first_place.setdefault(change[0], at)
                found.away[code] = found.away.get(code, 0.0) + weight
        return found

    def _recent(self, context: Context, prefix: str) -> list[int]:
        """Gives the last words that go on from `prefix`, since this line is not in the corpus."""
        if not (begun := prefix.lstrip()):
            return []
        words, is_spaced = self.vocabulary.words, prefix[0] == " "
        codes = (
            it & ~1 | is_spaced for it in context.codes[::-1] if words[it >> 1].startswith(begun)
        )
        return list(dict.fromkeys(codes))[:_MOST_RECENT]

    def _described(
        self, code: int, context: Context, prefix: str, changes: _Adaptations, mass: float
    ) -> tuple[float, ...]:
        word, kind = self.vocabulary.words[code >> 1], self.vocabulary.kinds[code >> 1]
        *ways, sources = changes.support.get(code) or (0.0,) * (len(Way) + 1)
        codes = context.codes
        uses = codes.count(code) + codes.count(code ^ 1)
        back, follows_same = LENGTH, False
        if uses:
            latest = codes[::-1]
            back = min(latest.index(it) for it in (code, code ^ 1) if it in latest)
            follows_same = back + 1 < LENGTH and latest[back + 1] == latest[0]
        closer = context.quote or (context.brackets[-1].closer if context.brackets else "")
        return (
            *(weight / mass for weight in ways),
            sources,
            changes.away.get(code, 0.0) / mass,
            kind == Kind.WORD,
            kind == Kind.NUMBER,
            kind == Kind.INDENTATION,
            code == LINE_END,
            kind == Kind.INDENTATION and word[1] != "0",
            code & 1,
            math.log(len(word)),
            word == prefix.lstrip(),
            min(uses, 4),
            1 - back / LENGTH,
            back < context.column,
            follows_same,
            word == closer,
            word in CLOSERS and word != closer,
            word in QUOTES,
        )
