"""How likely a repeat is to be wanted. Seeing the same text again is weak evidence on its own."""

import math

from reactor.providers.predictor.examples import Example

_SUREST = 0.9


def confidence(likeness: float, examples: list[Example], uri: str, places: int) -> float:
    """`likeness`, from 0 to 1, compares a place with the most similar example's."""
    log_odds = (
        -3.0
        + 3.6 * likeness
        + 1.2 * math.log2(min(len(examples), 4))
        - 0.3 * min(examples[0].age, 6)
        - 0.9 * all(example.uri != uri for example in examples)
        - 0.25 * math.log2(min(max(places / len(examples), 1), 8))
    )
    return _SUREST / (1 + math.exp(-log_odds)) + 0.04
