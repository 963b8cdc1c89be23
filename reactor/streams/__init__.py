"""Operators for any observable, and the delayer. Time always comes from a scheduler."""

from reactor.streams.adaptive_debounce import adaptive_debounce
from reactor.streams.clock import seconds_now
from reactor.streams.delayer import Delayer, DelaySettings
from reactor.streams.merge_recent import merge_recent
from reactor.streams.race import race
from reactor.streams.recent import recent

__all__ = [
    "DelaySettings",
    "Delayer",
    "adaptive_debounce",
    "merge_recent",
    "race",
    "recent",
    "seconds_now",
]
