"""An actor's queue of messages, and the replies that it owes."""

from collections import deque
from typing import Generic, Self, TypeVar

import anyio
import anyio.lowlevel

M = TypeVar("M")
R = TypeVar("R")


class MailboxFullError(RuntimeError):
    """An actor refused a message because too many were already waiting."""


class ActorStoppedError(RuntimeError):
    """An actor stopped or failed before it replied. Its own error, if any, is the `__cause__`."""


class Reply(Generic[R]):
    """Answers one message, at once or later. Only the first answer counts, and only for an ask."""

    def __init__(self, owed: "set[Reply[R]] | None" = None) -> None:
        self._owed = owed
        self._done = None if owed is None else anyio.Event()
        self._values: list[R] = []
        self._error: BaseException | None = None

    def __call__(self, value: R) -> None:
        """Makes the ask return `value`."""
        if self._settle():
            self._values.append(value)

    def fail(self, error: BaseException) -> None:
        """Makes the ask raise `error`. The actor goes on."""
        if self._settle():
            self._error = error

    def _settle(self) -> bool:
        if self._done is None or self._owed is None or self._done.is_set():
            return False
        self._owed.discard(self)
        self._done.set()
        return True

    async def _wait(self) -> R:
        assert self._done
        try:
            await self._done.wait()
        finally:
            self._settle()
        if self._error:
            raise self._error
        return self._values[0]


class Mailbox(Generic[M, R]):
    """What a behaviour reads: `async for message, reply in mailbox`.

    The loop ends once the actor is stopped and no message is left. `len` counts those that wait.
    """

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._waiting = deque[tuple[M, Reply[R]]]()
        self._owed: set[Reply[R]] = set()
        self._news: anyio.Event | None = None
        self._is_closed = False

    def __len__(self) -> int:
        return len(self._waiting)

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> tuple[M, Reply[R]]:
        await anyio.lowlevel.checkpoint()
        while not self._waiting:
            if self._is_closed:
                raise StopAsyncIteration
            self._news = self._news or anyio.Event()
            await self._news.wait()
        message, reply = self._waiting.popleft()
        if reply._done and not reply._done.is_set():
            self._owed.add(reply)
        return message, reply

    def _put(self, message: M, *, wants_reply: bool) -> Reply[R]:
        if len(self._waiting) >= self._capacity:
            raise MailboxFullError(f"the actor already has {self._capacity} messages waiting")
        reply = Reply[R](self._owed if wants_reply else None)
        self._waiting.append((message, reply))
        self._wake()
        return reply

    def _close(self) -> None:
        self._is_closed = True
        self._wake()

    def _fail_asks(self, why: str, cause: BaseException | None, *, waiting_too: bool) -> None:
        replies = [*self._owed]
        while waiting_too and self._waiting:
            replies.append(self._waiting.popleft()[1])
        for reply in replies:
            error = ActorStoppedError(f"the actor {why} before it replied")
            error.__cause__ = cause
            reply.fail(error)

    def _wake(self) -> None:
        if self._news:
            self._news.set()
            self._news = None
