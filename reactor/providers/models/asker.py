"""Puts requests to a server, and leaves it alone for a while when it fails."""

import logging
from collections.abc import AsyncGenerator, Callable, Iterable
from contextlib import aclosing
from typing import Protocol

import anyio

from reactor.nes import Proposal, Request
from reactor.providers.models.errors import (
    CutOffError,
    ModelError,
    PromptTooLongError,
    ServerError,
)
from reactor.providers.models.settings import SMALLEST_BUDGET
from reactor.providers.models.wire import Prompt

_FIRST_PAUSE, _LONGEST_PAUSE, _LONGEST_RETRY_AFTER = 1.0, 30.0, 3600.0
_SLOW = 4.0

_log = logging.getLogger("reactor")


class Job(Protocol):
    """One prompt, and the reading of its answer."""

    prompt: Prompt
    is_done: bool
    """Whether the rest of the answer is of no use."""

    def read(self, line: str) -> Iterable[Proposal]: ...

    def finish(self, *, is_cut_off: bool) -> Iterable[Proposal]: ...


class Asker:
    """The first fault of a kind is raised, which reports it. Its repeats are only silence."""

    def __init__(
        self,
        job_for: Callable[[Request, int], Job | None],
        lines: Callable[[Prompt], AsyncGenerator[str]],
        budget: int,
    ) -> None:
        self._job_for, self._lines, self._budget = job_for, lines, budget
        self._reported: set[int | str] = set()
        self._pause = 0.0
        self._resume_at = float("-inf")

    async def propose(self, request: Request) -> AsyncGenerator[Proposal]:
        started = anyio.current_time()
        if started < self._resume_at or not (job := self._job_for(request, self._budget)):
            return
        try:
            async with aclosing(self._run(job)) as proposals:
                async for proposal in proposals:
                    yield proposal
        except ModelError as error:
            if isinstance(error, PromptTooLongError) and self._shrink_budget():
                async with aclosing(self.propose(request)) as proposals:
                    async for proposal in proposals:
                        yield proposal
            elif self._is_news(error):
                raise
        except anyio.get_cancelled_exc_class():
            if anyio.current_time() - started > _SLOW:  # The race gave up on it, and says so.
                self._back_off()
            raise
        else:
            self._recover()

    async def _run(self, job: Job) -> AsyncGenerator[Proposal]:
        is_cut_off = False
        try:
            async with aclosing(self._lines(job.prompt)) as lines:
                async for line in lines:
                    for proposal in job.read(line):
                        yield proposal
                    if job.is_done:
                        break
        except CutOffError:
            is_cut_off = True
        for proposal in job.finish(is_cut_off=is_cut_off):
            yield proposal

    def _shrink_budget(self) -> bool:
        if self._budget == SMALLEST_BUDGET:
            return False
        self._budget = max(self._budget // 2, SMALLEST_BUDGET)
        _log.warning("the prompt did not fit the model: its budget is now %d", self._budget)
        return True

    def _is_news(self, error: ModelError) -> bool:
        """Back off, and tell whether this kind of fault is new since the last good answer."""
        self._back_off(error.retry_after if isinstance(error, ServerError) else 0.0)
        kind = error.status if isinstance(error, ServerError) else str(error).partition(": ")[0]
        is_new = kind not in self._reported
        self._reported.add(kind)
        return is_new

    def _recover(self) -> None:
        if self._reported:
            _log.info("the model server answers again")
        self._reported, self._pause = set(), 0.0

    def _back_off(self, retry_after: float = 0.0) -> None:
        self._pause = min(max(2 * self._pause, _FIRST_PAUSE), _LONGEST_PAUSE)
        wait = max(self._pause, min(retry_after, _LONGEST_RETRY_AFTER))
        self._resume_at = max(self._resume_at, anyio.current_time() + wait)
