"""An agent that takes in a correction while its model streams, and commits before it sends.

Its model and its customer are pretend, so `python streaming_agent.py` needs no account.
"""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import partial

import anyio

from reactor.chat import Batch, Inbox, Message, Turn, open_inbox


async def model(prompt: str) -> AsyncGenerator[str, None]:
    print(f"The model starts on: {prompt}")
    for sentence in ("Got it.", f"You asked for: {prompt}.", "Anything else?"):
        await anyio.sleep(1)
        yield sentence


async def draft(turn: Turn, batch: Batch) -> str | Batch:
    """Returns the reply or, as soon as the sender has written again, all that they wrote."""
    sentences = []
    async with aclosing(model(batch.text)) as stream:
        async for sentence in stream:
            sentences.append(sentence)
            if whole := await turn.take_newer():
                return whole
    return " ".join(sentences)


async def answer(inbox: Inbox, batch: Batch) -> None:
    if batch.committed:  # The reply may have gone before a crash. This bot never repeats itself.
        return
    turn = inbox.turn(batch)
    while isinstance(reply := await draft(turn, batch), Batch):
        batch = reply
    await turn.commit()
    print(f"To {batch.session}: {reply}")


async def customer(inbox: Inbox) -> None:
    await inbox.put(Message(session="521", id="m1", text="a flan"))
    await anyio.sleep(2.5)
    await inbox.put(Message(session="521", id="m2", text="no, a cheesecake"))


async def main() -> None:
    async with open_inbox(":memory:", window=1) as inbox, anyio.create_task_group() as tasks:
        inbox.batches.take(1).subscribe(on_completed=inbox.stop)
        tasks.start_soon(customer, inbox)
        await inbox.serve(partial(answer, inbox))


if __name__ == "__main__":
    anyio.run(main)
