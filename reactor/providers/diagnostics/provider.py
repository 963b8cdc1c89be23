"""The diagnostics provider that runs language servers."""

import math
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager

import anyio

from reactor.nes import Proposal, Provider, Request
from reactor.providers.diagnostics.client import Client
from reactor.providers.diagnostics.connection import Connection
from reactor.providers.diagnostics.fixes import Focus
from reactor.providers.diagnostics.settings import LanguageServerSettings
from reactor.providers.diagnostics.supervisor import Job, Supervisor, cause_of
from reactor.providers.diagnostics.tasks import in_background

_PATIENCE = 4.0  # Within a session's deadline, which would log each late answer.
_TIME_TO_START = 10.0


@asynccontextmanager
async def open_diagnostics(servers: Iterable[LanguageServerSettings]) -> AsyncIterator[Provider]:
    """A provider for one session. Servers start when first needed, and end with the block."""
    supervisors = [Supervisor(server) for server in servers]

    async def propose(request: Request) -> AsyncIterator[Proposal]:
        if not (focus := Focus.of(request)):
            return
        answer, answers = anyio.create_memory_object_stream[list[Proposal]](math.inf)
        with answer:
            for supervisor in supervisors:
                if focus.document.language in supervisor.settings.languages:
                    supervisor.submit(Job(request, focus, answer.clone()))
        deadline = anyio.current_time() + _PATIENCE
        with answers:
            while True:
                proposals = None
                with anyio.CancelScope(deadline=deadline):
                    proposals = await anext(answers, None)
                if proposals is None:
                    return
                for proposal in proposals:
                    yield proposal

    async with in_background(*(supervisor.run for supervisor in supervisors)):
        yield Provider("diagnostics", propose, wait_for_pause=True, rebase=False)


async def check(server: LanguageServerSettings) -> str:
    """Start a server, end it again, and say in a few words what it is.

    Raises:
        ConnectionError: It does not start, does not answer, or has no fixes to give.
    """
    try:
        async with Connection.to(server.command) as connection:
            client = Client(connection)
            with anyio.fail_after(_TIME_TO_START):
                await client.initialize(None)
    except (OSError, ValueError) as error:
        raise ConnectionError(cause_of(error)) from None
    if client.capabilities.get("codeActionProvider") in (None, False):
        raise ConnectionError("it has no code actions, and so no quick fixes")
    return f"{client.name or server.command[0]} answers, and has quick fixes"
