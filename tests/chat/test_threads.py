import threading
from functools import partial

import anyio
import pytest
from anyio import from_thread

from reactor.chat import Failed, Message, in_thread, open_inbox

pytestmark = pytest.mark.anyio


def message(text):
    return Message(session="521", id=text, text=text)


async def test_a_blocking_handler_makes_its_moves_and_needs_no_shared_thread():
    replies = []

    def answer(batch):
        turn = inbox.turn(batch)
        from_thread.run(inbox.put, message("a pie"))
        whole = from_thread.run(turn.take_newer)
        from_thread.run(turn.commit)
        replies.append((whole.text, threading.current_thread() is threading.main_thread()))

    shared = anyio.to_thread.current_default_thread_limiter()
    async with open_inbox(":memory:", window=0) as inbox:
        inbox.batches.subscribe(lambda _: inbox.stop())
        await inbox.put(message("Hola"))
        shared.total_tokens = 1
        async with shared:
            await inbox.serve(in_thread(answer), propagate=Exception)
    assert replies == [("Hola a pie", False)]


async def test_an_interrupted_thread_cannot_commit_and_has_not_failed():
    replies, events = [], []

    def answer(batch):
        turn = inbox.turn(batch)
        if batch.text == "a flan":
            from_thread.run(inbox.put, message("a pie"))
            try:
                from_thread.run(anyio.sleep_forever)
            finally:
                from_thread.run(turn.commit)
                replies.append(batch.text)
        replies.append(batch.text)

    async with open_inbox(":memory:", window=0) as inbox:
        inbox.events.subscribe(events.append)
        inbox.batches.subscribe(lambda _: inbox.stop())
        await inbox.put(message("a flan"))
        await inbox.serve(in_thread(answer), interrupt=True, propagate=Exception)
    assert replies == ["a flan a pie"]
    assert not any(isinstance(event, Failed) for event in events)


async def test_an_error_in_the_thread_is_the_handlers():
    async with open_inbox(":memory:", window=0) as inbox:
        await inbox.put(message("Hola"))
        with pytest.raises(ZeroDivisionError):
            await inbox.serve(in_thread(lambda batch: 1 / 0), propagate=ZeroDivisionError)


def test_an_async_handler_is_refused_since_its_batches_would_finish_unanswered():
    with pytest.raises(TypeError, match="blocking"):
        in_thread(partial(anyio.sleep))
