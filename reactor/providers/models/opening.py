"""Puts a server, a kind of job and an asker together."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, aclosing, asynccontextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING

import anyio

from reactor.nes.provider import Propose
from reactor.providers.models.asker import Asker
from reactor.providers.models.errors import CutOffError, ModelError
from reactor.providers.models.fill_in_middle import fill_in_middle_job
from reactor.providers.models.next_edit import next_edit_job
from reactor.providers.models.settings import (
    FILL_IN_MIDDLE_FORMATS,
    NEXT_EDIT_FORMATS,
    ModelSettings,
)
from reactor.providers.models.wire import Prompt

if TYPE_CHECKING:
    from reactor.providers.models.server import Server


@asynccontextmanager
async def open_propose(settings: ModelSettings, *, fill_in_middle: bool) -> AsyncIterator[Propose]:
    format = _format(settings, fill_in_middle)
    job_for = partial(fill_in_middle_job if fill_in_middle else next_edit_job, format)
    async with _open_server(settings) as server:
        yield Asker(job_for, server.lines, settings.budget).propose


async def check(settings: ModelSettings, *, fill_in_middle: bool = False) -> str:
    """Ask the model for one token. Say how that went in one line, or raise `ModelError`."""
    format = _format(settings, fill_in_middle)
    prompt = Prompt(
        "one = ",
        max_tokens=1,
        instructions="Go on." if format == "chat" else None,
        suffix="\n" if format == "infill" else None,
    )
    async with _open_server(settings) as server, aclosing(server.lines(prompt)) as lines:
        started = anyio.current_time()
        with suppress(CutOffError):
            await anext(lines, None)
        milliseconds = 1000 * (anyio.current_time() - started)
    model = settings.model or "the model"
    return f"{model} at {settings.url} answered in {milliseconds:.0f} ms (format {format})"


def _format(settings: ModelSettings, fill_in_middle: bool) -> str:
    formats = FILL_IN_MIDDLE_FORMATS if fill_in_middle else NEXT_EDIT_FORMATS
    if settings.format not in (None, *formats):
        raise ModelError(f"format must be one of {', '.join(formats)}, not {settings.format}")
    return settings.format or formats[0]


def _open_server(settings: ModelSettings) -> AbstractAsyncContextManager["Server"]:
    try:
        from reactor.providers.models.server import open_server
    except ModuleNotFoundError as missing:
        if missing.name != "httpx":
            raise
        raise ModelError("a model needs an extra: pip install 'reactor-nes[models]'") from None
    return open_server(settings)
