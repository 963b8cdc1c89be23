"""A log that an outage cannot flood."""

import logging
import math
from collections import defaultdict
from dataclasses import dataclass

import anyio

_log = logging.getLogger("reactor")

_FIRST_SHOWN = 3
_PERIOD = 60.0


@dataclass
class _Period:
    end: float = -math.inf
    left_to_show: int = 0
    hidden: int = 0


class LimitedLog:
    """Logs the first few records of a kind, and then one a minute, which counts the others.

    Records are of one kind if they have the same format and the same type of error.
    """

    def __init__(self) -> None:
        self._periods = defaultdict[tuple[str, type], _Period](_Period)

    def log(self, level: int, text: str, *args: object, error: BaseException | None = None) -> None:
        period, now = self._periods[text, type(error)], anyio.current_time()
        if now >= period.end:
            period.end, period.left_to_show = now + _PERIOD, 1 if period.hidden else _FIRST_SHOWN
        if not period.left_to_show:
            period.hidden += 1
            return
        if period.hidden:
            text += f" (after {period.hidden:,} more like it)"
        period.left_to_show, period.hidden = period.left_to_show - 1, 0
        _log.log(level, text, *args, exc_info=error)
