"""Runs observables inside an async program, on asyncio or trio."""

from reactor.runtime._actor import Actor, MailboxFullError
from reactor.runtime._from_async import Spawner, from_async
from reactor.runtime._scheduler import AnyioScheduler, open_scheduler
from reactor.runtime._stream import Stream

__all__ = [
    "Actor",
    "AnyioScheduler",
    "MailboxFullError",
    "Spawner",
    "Stream",
    "from_async",
    "open_scheduler",
]
