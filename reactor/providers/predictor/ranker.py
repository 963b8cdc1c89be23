"""One calibrated confidence for every candidate."""

import math
from functools import cache
from pathlib import Path

import msgspec

from reactor.providers.predictor.candidate import ESTABLISHED, Candidate
from reactor.providers.predictor.features import Features
from reactor.providers.predictor.forest import Forest, Tree

WEIGHTS = Path(__file__).with_name("ranker.json")
_SUREST_GUESS = 0.94
_RARE_KINDS = frozenset({"parameter", "implementation", "type", "null check"})
_ACCEPT, _REJECT = 0.7, -1.0


def confidence(candidate: Candidate, features: Features) -> float:
    if candidate.confidence >= ESTABLISHED:
        return candidate.confidence
    if is_learned(candidate):
        correction = _forest().score(features)
    else:
        correction = _ACCEPT * min(features["rule_accepts"], 2) + _REJECT * features["rule_rejects"]
    return min(1 / (1 + math.exp(-log_odds_of(candidate.confidence) - correction)), _SUREST_GUESS)


def is_learned(candidate: Candidate) -> bool:
    """Whether the trees correct its rule's own estimate.

    What scopes establish needs no correction, and histories hold too few of the rare kinds to
    learn one. Those follow this user's accepts and rejects alone.
    """
    return candidate.confidence < ESTABLISHED and candidate.kind not in _RARE_KINDS


def log_odds_of(chance: float) -> float:
    chance = min(max(chance, 0.01), 0.99)
    return math.log(chance / (1 - chance))


@cache
def _forest() -> Forest:
    return Forest(msgspec.json.decode(WEIGHTS.read_bytes(), type=list[Tree]))
