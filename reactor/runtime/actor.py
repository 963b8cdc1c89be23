"""A task with a mailbox and a supervisor."""

import logging
import math
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

import anyio
import anyio.lowlevel
from anyio.abc import TaskGroup

from reactor.runtime.from_async import Spawner
from reactor.runtime.mailbox import ActorStoppedError, Mailbox

M = TypeVar("M")
R = TypeVar("R")

_log = logging.getLogger("reactor")


@dataclass(frozen=True)
class Restart:
    """How an actor is started again after a failure.

    Args:
        first_wait: The seconds before the first restart. They double with each failure in a row.
        longest_wait: The most that they grow to. A run that lasts this long ends the row.
        times: After so many restarts in a row, the next failure stops it. None means never.
    """

    first_wait: float = 1.0
    longest_wait: float = 60.0
    times: int | None = None

    def __post_init__(self) -> None:
        if not 0 < self.first_wait <= self.longest_wait < math.inf:
            waits = f"{self.first_wait!r} and {self.longest_wait!r}"
            raise ValueError(f"waits must be finite, above 0 and in order, not {waits}")
        if self.times is not None and self.times < 0:
            raise ValueError(f"times must be 0 or more, or None, not {self.times!r}")


class Actor(Generic[M, R]):
    """Runs an async function that reads messages of type `M`, and replies with type `R`.

    The function keeps its state in local variables, so a restart begins afresh. If it raises, that
    is logged and the asks that it had taken fail; those still in the mailbox wait for the restart.
    If it returns, the actor stops. Use an actor from one thread only.

    Args:
        behaviour: An async function of a `Mailbox`.
        tasks: Where it runs: a task group, or a scheduler from `open_scheduler` or virtual time.
            The actor ends with it.
        capacity: How many messages may wait.
        restart: What follows a failure. With None, the actor stops.
        name: What the log calls it. By default it is the name of the function.

    Attributes:
        error: The failure that stopped it, if one did.
    """

    def __init__(
        self,
        behaviour: Callable[[Mailbox[M, R]], Awaitable[object]],
        tasks: TaskGroup | Spawner,
        *,
        capacity: int = 1000,
        restart: Restart | None = None,
        name: str = "",
    ) -> None:
        if not isinstance(capacity, int) or capacity < 1:
            raise ValueError(f"capacity must be a whole number, 1 or more, not {capacity!r}")
        self._behaviour, self._restart = behaviour, restart
        self._name = name or getattr(behaviour, "__name__", "an actor")
        self._mailbox = Mailbox[M, R](capacity)
        self._scope: anyio.CancelScope | None = None
        self._ended: anyio.Event | None = None
        self._is_cancelled = self._is_resting = self._has_ended = False
        self.error: Exception | None = None
        if isinstance(tasks, TaskGroup):
            tasks.start_soon(self._live)
        else:
            tasks.spawn(self._live)

    @property
    def is_stopped(self) -> bool:
        """Whether it takes no more messages."""
        return self._mailbox._is_closed

    def tell(self, message: M) -> bool:
        """Puts a message in the mailbox, and returns False if the actor has stopped.

        Raises:
            MailboxFullError: `capacity` messages are already waiting.
        """
        if not self.is_stopped:
            self._mailbox._put(message, wants_reply=False)
        return not self.is_stopped

    async def ask(self, message: M) -> R:
        """Puts a message in the mailbox, and waits for the reply. Cancelling leaves it there.

        Raises:
            MailboxFullError: `capacity` messages are already waiting.
            ActorStoppedError: The actor stopped or failed before it replied.
        """
        await anyio.lowlevel.checkpoint_if_cancelled()
        if self.is_stopped:
            raise ActorStoppedError("the actor has stopped") from self.error
        return await self._mailbox._put(message, wants_reply=True)._wait()

    def stop(self, *, now: bool = False) -> None:
        """Takes no more messages, and ends after those that wait. It is not restarted.

        With `now`, or while it waits for a restart, it is cancelled and they are dropped.
        """
        self._mailbox._close()
        if now or self._is_resting:
            self._is_cancelled = True
            if self._scope:
                self._scope.cancel()

    async def wait_stopped(self) -> None:
        """Returns once its function has ended for good."""
        await anyio.lowlevel.checkpoint()
        if not self._has_ended:
            self._ended = self._ended or anyio.Event()
            await self._ended.wait()

    async def _live(self) -> None:
        try:
            with anyio.CancelScope() as self._scope:
                if not self._is_cancelled:
                    await self._supervise()
        finally:
            self._has_ended = True
            self._mailbox._close()
            self._mailbox._fail_asks("stopped", self.error, waiting_too=True)
            if self._ended:
                self._ended.set()

    async def _supervise(self) -> None:
        failures = 0
        while True:
            began = anyio.current_time()
            try:
                await self._behaviour(self._mailbox)
                return
            except Exception as error:
                restart = None if self.is_stopped else self._restart
                if restart and anyio.current_time() - began >= restart.longest_wait:
                    failures = 0
                if restart is None or (restart.times is not None and failures >= restart.times):
                    self.error = error
                    _log.error("%s failed, and has stopped", self._name, exc_info=error)
                    return
                wait = min(restart.first_wait * 2 ** min(failures, 64), restart.longest_wait)
                _log.warning("%s failed, and restarts in %g s", self._name, wait, exc_info=error)
                self._mailbox._fail_asks("failed", error, waiting_too=False)
            failures, self._is_resting = failures + 1, True
            await anyio.sleep(wait)
            self._is_resting = False
