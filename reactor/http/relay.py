"""The running half of the chat service: an open inbox, whose batches are posted to the bot."""

import logging
import os
import uuid
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import partial

import anyio

from reactor.chat import Batch, Inbox, Message, ReceiverDownError, Window, open_inbox
from reactor.http.receiver import MOST_AT_ONCE, NotAcceptedError, Receiver
from reactor.runtime.task_group import open_task_group

_log = logging.getLogger("reactor")

NOTIFY_TIMEOUT = 5.0


@dataclass(frozen=True)
class Relay:
    store: str | os.PathLike[str]
    window: Window
    lease: float
    forward: Receiver
    notify: Receiver | None

    @asynccontextmanager
    async def running(self) -> AsyncIterator[Inbox]:
        """Leaving waits for the posts under way: one cut short would reach the bot twice."""
        async with AsyncExitStack() as stack:
            inbox = await stack.enter_async_context(
                open_inbox(self.store, window=self.window, lease=self.lease)
            )
            for receiver in filter(None, (self.forward, self.notify)):
                await stack.enter_async_context(receiver.connected())
            tasks = await stack.enter_async_context(open_task_group())
            if notify := self.notify:

                def announce(message: Message) -> None:
                    tasks.start_soon(_announce, notify, message)

                stack.enter_context(inbox.interactions.subscribe(announce))
            tasks.start_soon(partial(inbox.serve, concurrency=MOST_AT_ONCE), self._deliver)
            stack.callback(inbox.stop)
            yield inbox

    async def _deliver(self, batch: Batch) -> None:
        await self.forward.post(batch.id, batch)


async def _announce(notify: Receiver, message: Message) -> None:
    """Once, and soon or never: a late "typing" is worse than none."""
    try:
        with anyio.fail_after(NOTIFY_TIMEOUT):
            await notify.post(uuid.uuid4().hex, {"session": message.session, "message": message})
    except (ReceiverDownError, NotAcceptedError, TimeoutError) as error:
        _log.warning("a new interaction was not announced: %s", str(error) or "timed out")
