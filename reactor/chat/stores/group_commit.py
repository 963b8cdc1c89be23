"""Runs steps on an SQLite connection, off the event loop, with many in one transaction."""

import sqlite3
from collections import deque
from collections.abc import Callable
from typing import Any, Generic, TypeVar

import anyio
import anyio.lowlevel
import anyio.to_thread

from reactor.chat.errors import StoreUnavailableError

T = TypeVar("T")

_LARGEST_GROUP = 500


class _Job(Generic[T]):
    __slots__ = ("done", "error", "result", "step")
    result: T

    def __init__(self, step: Callable[[int], T]) -> None:
        self.step = step
        self.error: str | None = None
        self.done = anyio.Event()


class GroupCommit:
    """Steps that arrive during one commit share the next, and so share its wait for the disk.

    Args:
        transact: Runs steps, in order and all or none, given the time. It is called in a thread.
        now: The time for a group. It is called on the loop.
    """

    def __init__(
        self,
        transact: Callable[[list[Callable[[int], Any]], int], list[Any]],
        now: Callable[[], int],
    ) -> None:
        self._transact, self._now = transact, now
        self._jobs = deque[_Job[Any]]()
        self._has_jobs = anyio.Event()
        self._is_closed = False
        # Its own, so that handlers which fill the default pool cannot hold up a lease's renewal.
        self._thread = anyio.CapacityLimiter(1)

    async def commit(self, step: Callable[[int], T]) -> T:
        if self._is_closed:
            await anyio.lowlevel.checkpoint()
            raise StoreUnavailableError("the inbox is closed")
        job = _Job(step)
        self._jobs.append(job)
        self._has_jobs.set()
        await job.done.wait()
        if job.error is not None:
            raise StoreUnavailableError(job.error)
        return job.result

    async def off_loop(self, work: Callable[[], T]) -> T:
        """Run `work` on the connection, between transactions."""
        try:
            return await anyio.to_thread.run_sync(work, limiter=self._thread)
        except sqlite3.Error as error:
            raise StoreUnavailableError(f"SQLite: {error}") from error

    async def run(self) -> None:
        try:
            while True:
                await self._has_jobs.wait()
                await self._commit_group()
                if not self._jobs:
                    self._has_jobs = anyio.Event()
        finally:
            self._is_closed = True
            self._fail_all("the inbox is closed")

    async def _commit_group(self) -> None:
        steps = [job.step for job, _ in zip(self._jobs, range(_LARGEST_GROUP), strict=False)]
        now = self._now()
        try:
            results = await self.off_loop(lambda: self._transact(steps, now))
        except StoreUnavailableError as error:
            self._fail_all(str(error))
            return
        for result in results:
            job = self._jobs.popleft()
            job.result = result
            job.done.set()

    def _fail_all(self, error: str) -> None:
        while self._jobs:
            job = self._jobs.popleft()
            job.error = error
            job.done.set()
