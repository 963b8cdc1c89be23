"""Operators for any observable, and the delayer. Time always comes from a scheduler."""

from reactor.streams._adaptive_debounce import adaptive_debounce
from reactor.streams._clock import seconds_now
from reactor.streams._delayer import Delayer, DelaySettings
from reactor.streams._merge_recent import merge_recent
from reactor.streams._race import race
from reactor.streams._recent import recent

__all__ = [
    "DelaySettings",
    "Delayer",
    "adaptive_debounce",
    "merge_recent",
    "race",
    "recent",
    "seconds_now",
]
