"""Senders that insist as a provider does, and a bot that notes what reaches it."""

from collections import defaultdict
from contextlib import asynccontextmanager

import anyio

from reactor.chat import Message, StoreUnavailableError, Window, open_inbox


async def insist(inbox, message):
    """Puts a message until it is acknowledged, and counts the refusals."""
    refusals = 0
    while True:
        try:
            await inbox.put(message)
            return refusals
        except StoreUnavailableError:
            refusals += 1
            await anyio.sleep(0.05)


class Traffic:
    """The bot drops a batch whose id it has seen, as the manual tells bots to."""

    def __init__(self):
        self.acknowledged, self.received = defaultdict(list), defaultdict(list)
        self.batches, self.changed = {}, []
        self.refusals, self.longest_put = 0, 0
        self.is_over = False

    async def send(self, inbox, session):
        ids = self.acknowledged[session]
        while not self.is_over:
            start, id_ = anyio.current_time(), str(len(ids))
            refusals = await insist(inbox, Message(session=session, id=id_, text=id_))
            ids.append(id_)
            self.refusals += refusals
            self.longest_put = max(self.longest_put, anyio.current_time() - start)
            await anyio.sleep(0.01)

    async def answer(self, batch):
        ids = [message.id for message in batch.messages]
        if batch.id not in self.batches:
            self.received[batch.session] += ids
        if self.batches.setdefault(batch.id, ids) != ids:
            self.changed.append(batch.id)

    async def progress(self, messages=3):
        """Waits until every session has had that many more acknowledged."""
        goals = {session: len(ids) + messages for session, ids in self.acknowledged.items()}
        with anyio.fail_after(60):
            while any(len(self.acknowledged[session]) < goal for session, goal in goals.items()):
                await anyio.sleep(0.02)

    def lost(self):
        return sum(len({*ids} - {*self.received[name]}) for name, ids in self.acknowledged.items())

    def first_arrivals(self):
        return {session: [*dict.fromkeys(ids)] for session, ids in self.received.items()}


@asynccontextmanager
async def open_traffic(url, sessions=24):
    """Runs during the block, and then until the store has delivered all that it holds."""
    traffic = Traffic()
    async with (
        open_inbox(url, window=Window(0.05, max_wait=0.2), lease=2) as inbox,
        anyio.create_task_group() as tasks,
    ):
        tasks.start_soon(inbox.serve, traffic.answer)
        async with anyio.create_task_group() as senders:
            for number in range(sessions):
                traffic.acknowledged[f"s{number}"] = []
                senders.start_soon(traffic.send, inbox, f"s{number}")
            await traffic.progress()
            yield traffic
            await traffic.progress()
            traffic.is_over = True
        with anyio.fail_after(60):
            while await inbox.waiting():
                await anyio.sleep(0.05)
        inbox.stop()
