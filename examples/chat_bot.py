"""A bot that answers whole thoughts. Two pretend customers write to it, so it needs no account."""

import tempfile
from pathlib import Path

import anyio

from reactor.chat import Batch, Inbox, Message, Part, Window, open_inbox

CHAT = [
    Message(session="521", id="m1", text="Hola"),
    Message(session="744", id="m1", text="Do you deliver here?"),
    Message(session="521", id="m2", text="quiero ordenar"),
    Message(session="521", id="m2", text="quiero ordenar"),  # The provider sends it twice.
    Message(session="744", id="m2", text="", parts=(Part("location"),)),
    Message(session="521", id="m3", text="un flan"),
    Message(session="521", id="m3", text="un cheesecake", kind="edit"),
]


async def answer(batch: Batch) -> None:
    print(f"The bot answers {batch.session} once, about: {batch.text}")


async def webhook(inbox: Inbox) -> None:
    for message in CHAT:
        is_new = await inbox.put(message)  # It is on disk now, so a real webhook would answer 200.
        print(f"{message.session} {message.kind if is_new else 'repeat'}: {message.text}")
        await anyio.sleep(0.05)


async def main(store: Path) -> None:
    # People need the default of 15 seconds. These customers type faster.
    async with open_inbox(store, window=Window(1)) as inbox, anyio.create_task_group() as tasks:
        inbox.interactions.subscribe(lambda first: print(f'Show "typing" to {first.session}'))
        inbox.batches.take(2).subscribe(on_completed=inbox.stop)
        tasks.start_soon(webhook, inbox)
        await inbox.serve(answer)


with tempfile.TemporaryDirectory() as folder:
    anyio.run(main, Path(folder) / "inbox.db")
