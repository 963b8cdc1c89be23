"""How long to wait before suggesting, learned from what the user did with recent suggestions."""

import math
from collections import deque

from msgspec import Struct
from reactivex.abc import SchedulerBase

from reactor.streams.clock import require_seconds, seconds_now


class DelaySettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The numbers in a `Delayer`'s formula. Times are seconds.

    Attributes:
        base: The delay when there is no recent action.
        minimum: The shortest delay.
        maximum: The longest delay.
        accept_weight: What a fresh accept multiplies the delay by.
        reject_weight: What a fresh reject multiplies the delay by.
        memory: The time over which an action fades, and the age at which it is left out.
        actions: How many accepts and rejects are kept.
        backoff: When false, the delay is always `base`.
    """

    base: float = 0.5
    minimum: float = 0.05
    maximum: float = 3.0
    accept_weight: float = 0.8
    reject_weight: float = 1.5
    memory: float = 600.0
    actions: int = 10
    backoff: bool = True

    def __post_init__(self) -> None:
        for name in ("base", "minimum", "maximum", "memory"):
            require_seconds(name, getattr(self, name))
        for name in ("accept_weight", "reject_weight", "actions"):
            if not 0 < getattr(self, name) < math.inf:
                raise ValueError(f"{name} must be finite and above 0, not {getattr(self, name)!r}")
        if self.minimum > self.maximum:
            raise ValueError(f"minimum ({self.minimum}) is above maximum ({self.maximum})")
        if self.backoff and not self.minimum <= self.base <= self.maximum:
            raise ValueError(f"base ({self.base}) is not from {self.minimum} to {self.maximum}")


_DEFAULTS = DelaySettings()


class Delayer:
    """A delay that shrinks with accepts and grows with rejects. Call it for the seconds to wait.

    It is `base` times `1 + (weight - 1) * exp(-age / memory)` for each recent action, kept between
    `minimum` and `maximum`.
    """

    def __init__(self, scheduler: SchedulerBase, settings: DelaySettings = _DEFAULTS) -> None:
        self._scheduler = scheduler
        self._settings = settings
        self._actions: deque[tuple[float, float]] = deque(maxlen=settings.actions)

    def accept(self) -> None:
        """Note that the user has just taken a suggestion."""
        self._actions.append((seconds_now(self._scheduler), self._settings.accept_weight))

    def reject(self) -> None:
        """Note that the user has just turned a suggestion down."""
        self._actions.append((seconds_now(self._scheduler), self._settings.reject_weight))

    def __call__(self) -> float:
        settings = self._settings
        if not settings.backoff:
            return settings.base
        now = seconds_now(self._scheduler)
        delay = settings.base
        for time, weight in self._actions:
            age = max(0.0, now - time)  # Some schedulers follow the wall clock, which can go back.
            if age < settings.memory:
                delay *= 1 + (weight - 1) * math.exp(-age / settings.memory)
        return min(max(delay, settings.minimum), settings.maximum)
