"""A quiet window that learns how each sender writes."""

import math
from collections import OrderedDict

from msgspec import Struct

from reactor.streams.clock import require_seconds

FOLLOW_UP_SECONDS = 60.0
"""A sender's message that comes later than this after their last one is a new thought."""

_MOST_SENDERS = 100_000


class Adaptive(Struct, frozen=True):
    """Wait longer for those who write in fragments, and less for those who do not.

    Args:
        around: The seconds to wait for a sender of whom nothing is known yet.
    """

    around: float = 15.0

    def __post_init__(self) -> None:
        require_seconds("around", self.around)


class Habits:
    """What is known of the senders who wrote last."""

    def __init__(self, around: float) -> None:
        self._around = around
        self._senders: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def quiet_after(self, session: str, now: float) -> float:
        """Learn from a message, and give the seconds to wait for the next."""
        last, share = self._senders.pop(session, (math.nan, 0.5))
        if now > last:
            share += 0.1 * ((now - last <= FOLLOW_UP_SECONDS) - share)
        self._senders[session] = now, share
        if len(self._senders) > _MOST_SENDERS:
            self._senders.popitem(last=False)
        return 2 * share * self._around
