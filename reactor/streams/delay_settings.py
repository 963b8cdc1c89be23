import math

from msgspec import Struct

from reactor.streams.clock import require_count, require_seconds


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
        backoff: When false, recent accepts and rejects do not change the delay.
        per_language: In a session, back off for each language apart.
        by_context: In a session, start from `refactoring_base`, `tests_base` or `docs_base`
            where one applies.
        by_hour: In a session, learn a multiplier for each hour of the day.
    """

    base: float = 0.5
    minimum: float = 0.05
    maximum: float = 3.0
    accept_weight: float = 0.8
    reject_weight: float = 1.5
    memory: float = 600.0
    actions: int = 10
    backoff: bool = True
    per_language: bool = False
    by_context: bool = False
    by_hour: bool = False
    refactoring_base: float = 1.0
    tests_base: float = 0.3
    docs_base: float = 2.0

    def __post_init__(self) -> None:
        bases = ("base", "refactoring_base", "tests_base", "docs_base")
        for name in (*bases, "minimum", "maximum", "memory"):
            require_seconds(name, getattr(self, name))
        for name in ("accept_weight", "reject_weight"):
            if not 0 < getattr(self, name) < math.inf:
                raise ValueError(f"{name} must be finite and above 0, not {getattr(self, name)!r}")
        require_count("actions", self.actions)
        if self.minimum > self.maximum:
            raise ValueError(f"minimum ({self.minimum}) is above maximum ({self.maximum})")
        if self.backoff and not self.minimum <= self.base <= self.maximum:
            raise ValueError(f"base ({self.base}) is not from {self.minimum} to {self.maximum}")


DEFAULTS = DelaySettings()
