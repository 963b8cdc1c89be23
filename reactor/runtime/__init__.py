"""Runs observables inside an async program, on asyncio or trio."""

from reactor.runtime.from_async import from_async
from reactor.runtime.scheduler import AnyioScheduler, open_scheduler
from reactor.runtime.stream import Stream

__all__ = ["AnyioScheduler", "Stream", "from_async", "open_scheduler"]
