"""The time of day, which virtual time replaces."""

import asyncio
import time


def wall_time() -> float:
    """Returns Unix time, or that of an event loop which has a `wall_time` of its own."""
    try:
        loop = asyncio.get_running_loop()
    except RuntimeError:
        return time.time()
    return float(getattr(loop, "wall_time", time.time)())
