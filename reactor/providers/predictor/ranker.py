"""One calibrated confidence for every candidate."""

import math
from functools import cache
from pathlib import Path

import msgspec

from reactor.providers.predictor.candidate import ESTABLISHED, REFACTORINGS, Candidate
from reactor.providers.predictor.features import Features
from reactor.providers.predictor.forest import Forest, Tree

WEIGHTS = Path(__file__).with_name("ranker.json")
_SUREST_GUESS = 0.94
_FAVOURITES_BIAS = 0.4
"""The best of many candidates tends to be overrated. Set by judgement, and not fitted."""
_MADE_TWICE = 0.55
_ACCEPT, _REJECT = 0.7, -1.0


def confidence(candidate: Candidate, features: Features) -> float:
    if candidate.confidence >= ESTABLISHED:
        return candidate.confidence
    if is_learned(candidate):
        correction = _forest().score(features) - _FAVOURITES_BIAS
    else:
        correction = _ACCEPT * min(features["rule_accepts"], 2) + _REJECT * features["rule_rejects"]
    chance = 1 / (1 + math.exp(-log_odds_of(candidate.confidence) - correction))
    return min(max(chance, _MADE_TWICE * _was_made_twice(features)), _SUREST_GUESS)


def is_learned(candidate: Candidate) -> bool:
    """Whether the trees correct its rule's own estimate.

    What scopes establish needs no correction, and histories hold too few refactorings to learn
    one for each kind. Those follow this user's accepts and rejects alone.
    """
    return candidate.confidence < ESTABLISHED and candidate.kind not in REFACTORINGS


def _was_made_twice(features: Features) -> bool:
    """Whoever has just done the same thing twice expects it to be offered at a place much alike."""
    is_unopposed = not any(
        map(features.get, ("rule_rejects", "was_passed_over", "is_just_written"))
    )
    if "kind sibling" in features:
        return False
    if "kind insertion" in features:
        is_alike = features.get("likeness", 0) >= 0.85 and features["around"] >= 0.75
    else:
        has_several_parts = features.get("parts", 0) >= 2
        needed = 0.85 if features["examples"] < 3 else 0.7
        is_whole = features.get("share_of_parts", 1) >= 1
        is_alike = is_whole and (has_several_parts or features.get("likeness", 0) >= needed)
    is_fresh = features["age"] == 0 or features["is_exhaustive"]
    return bool(
        features["examples"] >= 2
        and features.get("is_literal")
        and is_fresh
        and is_alike
        and is_unopposed
    )


def log_odds_of(chance: float) -> float:
    chance = min(max(chance, 0.01), 0.99)
    return math.log(chance / (1 - chance))


@cache
def _forest() -> Forest:
    return Forest(msgspec.json.decode(WEIGHTS.read_bytes(), type=list[Tree]))
