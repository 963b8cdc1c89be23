"""Starts a language server when it is first needed, and again after it has failed."""

import logging
import math
from collections.abc import Collection
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import anyio
from anyio.streams.memory import MemoryObjectSendStream
from msgspec import Struct

from reactor.nes import Proposal, Request
from reactor.providers.diagnostics.client import Client
from reactor.providers.diagnostics.connection import Connection
from reactor.providers.diagnostics.fixes import Focus
from reactor.providers.diagnostics.settings import LanguageServerSettings

_HUNG_AFTER = 20.0
_FIRST_PAUSE, _LONGEST_PAUSE = 1.0, 60.0

_log = logging.getLogger("reactor")


class Job(Struct, frozen=True):
    """`answer` is sent the proposals, if the server answers, and is closed either way."""

    request: Request
    focus: Focus
    answer: MemoryObjectSendStream[list[Proposal]]


class Supervisor:
    """Jobs run in its own task, so a hang is noticed even if every asker gives up before."""

    def __init__(self, settings: LanguageServerSettings, withheld: Collection[str]) -> None:
        self.settings, self._withheld = settings, withheld
        self._waiting: Job | None = None
        self._woken = anyio.Event()
        self._pause = 0.0
        self._paused_until = -math.inf

    def submit(self, job: Job) -> None:
        """The job takes the place of any that is still waiting."""
        self._drop_waiting()
        self._waiting = job
        if anyio.current_time() < self._paused_until:
            self._drop_waiting()
        self._woken.set()

    async def run(self) -> None:
        try:
            while True:
                root = _root_of((await self._next_job()).focus.document.uri)
                try:
                    await self._serve(root)
                except* Exception as errors:  # Whatever a server sends, the session goes on.
                    self._back_off(errors.exceptions[0])
        finally:
            self._paused_until = math.inf
            self._drop_waiting()

    async def _serve(self, root: Path | None) -> None:
        async with Connection.to(self.settings.command, self._withheld) as connection:
            client = Client(connection)
            with anyio.fail_after(_HUNG_AFTER):
                await client.initialize(root)
            while True:
                job, self._waiting = await self._next_job(), None
                with job.answer, anyio.fail_after(_HUNG_AFTER):
                    await self._work(client, job)
                self._pause = 0.0

    async def _work(self, client: Client, job: Job) -> None:
        documents = job.request.documents.values()
        client.synchronize(each for each in documents if each.language in self.settings.languages)
        proposals = await client.proposals(job.focus)
        if proposals is not None and job.answer.statistics().open_receive_streams:
            job.answer.send_nowait(proposals)

    async def _next_job(self) -> Job:
        while self._waiting is None:
            self._woken = anyio.Event()
            await self._woken.wait()
        return self._waiting

    def _drop_waiting(self) -> None:
        if self._waiting:
            self._waiting.answer.close()
            self._waiting = None

    def _back_off(self, error: Exception) -> None:
        if not self._pause:
            program = self.settings.command[0]  # Its arguments may hold a key.
            _log.warning("the language server `%s` failed: %s", program, cause_of(error))
        self._pause = min(2 * self._pause or _FIRST_PAUSE, _LONGEST_PAUSE)
        self._paused_until = anyio.current_time() + self._pause
        self._drop_waiting()


def cause_of(error: Exception) -> str:
    if isinstance(error, TimeoutError):
        return "it did not answer in time"
    if isinstance(error, OSError) and error.strerror:
        return f"it cannot be started: {error.strerror}"
    return str(error)


def _root_of(uri: str) -> Path | None:
    """The repository that a file is in, or else its folder."""
    try:
        address = urlsplit(uri)
        path = Path(url2pathname(address.path))
        if address.scheme != "file" or not path.is_absolute():
            return None
        return next((each for each in path.parents if (each / ".git").exists()), path.parent)
    except (OSError, ValueError):
        return None
