"""One calibrated confidence for every candidate."""

import math
from functools import cache
from pathlib import Path

import msgspec

from reactor.providers.predictor.candidate import ESTABLISHED, REFACTORINGS, Candidate, Features
from reactor.providers.predictor.expectations import EXPECTED, is_expected
from reactor.providers.predictor.forest import Forest, Tree

WEIGHTS = Path(__file__).with_name("ranker.json")
_SUREST_GUESS = 0.94


def confidence(candidate: Candidate, features: Features) -> float:
    """The trees correct a rule's own estimate. What scopes establish needs no correction."""
    # In a finished change, what a refactoring finds is no longer half of a move.
    is_left_undone = features["is_exhaustive"] and candidate.kind in REFACTORINGS
    if candidate.confidence >= ESTABLISHED or is_left_undone:
        return candidate.confidence
    log_odds = log_odds_of(candidate.confidence) + _forest().score(features)
    chance = min(1 / (1 + math.exp(-log_odds)), _SUREST_GUESS)
    return EXPECTED if chance < EXPECTED and is_expected(candidate, features) else chance


def log_odds_of(chance: float) -> float:
    chance = min(max(chance, 0.01), 0.99)
    return math.log(chance / (1 - chance))


@cache
def _forest() -> Forest:
    return Forest(msgspec.json.decode(WEIGHTS.read_bytes(), type=list[Tree]))
