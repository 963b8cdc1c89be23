"""Runs actors and observables inside an async program, on asyncio or trio."""

from reactor.runtime.actor import Actor
from reactor.runtime.from_async import from_async
from reactor.runtime.mailbox import ActorStoppedError, Mailbox, MailboxFullError
from reactor.runtime.reply import Reply
from reactor.runtime.restart import Restart
from reactor.runtime.scheduler import AnyioScheduler, open_scheduler
from reactor.runtime.stream import Stream

__all__ = [
    "Actor",
    "ActorStoppedError",
    "AnyioScheduler",
    "Mailbox",
    "MailboxFullError",
    "Reply",
    "Restart",
    "Stream",
    "from_async",
    "open_scheduler",
]
