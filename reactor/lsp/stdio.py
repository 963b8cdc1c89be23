"""Connects the server to standard input and output."""

import os
import sys
import threading
from contextlib import closing, suppress
from typing import TYPE_CHECKING

import anyio
import anyio.from_thread
import anyio.lowlevel

from reactor.lsp.server import Server
from reactor.runtime import open_scheduler
from reactor.session import Session
from reactor.settings import Settings

if TYPE_CHECKING:
    from reactor.replay.recorder import Recorder

_READ_SIZE = 256 * 1024


def serve_stdio(settings: Settings, recorder: "Recorder | None" = None) -> int:
    """Serve one editor until it says `exit` or goes away, and give the exit code.

    The code is 1 for an `exit` with no `shutdown` before it, as LSP asks, and otherwise 0. For the
    rest of the process's life, whatever else is written to standard output goes to standard error.
    """
    output = os.dup(1)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return anyio.run(_serve, 0, output, settings, recorder)


async def _serve(source: int, output: int, settings: Settings, recorder: "Recorder | None") -> int:
    finished = anyio.Event()
    token = anyio.lowlevel.current_token()

    def write(data: bytes) -> None:
        try:
            while data:
                data = data[os.write(output, data) :]
        except OSError:  # The editor has gone.
            finished.set()

    def read() -> None:
        # What arrives while the server is busy waits in the pipe, and comes as one backlog.
        with suppress(anyio.RunFinishedError):
            try:
                while server.exit_code is None and (data := _read(source)):
                    anyio.from_thread.run_sync(server.receive, data, token=token)
            finally:
                anyio.from_thread.run_sync(finished.set, token=token)

    async with open_scheduler() as scheduler:
        session = Session(scheduler, settings=settings)
        if recorder:
            recorder.follow(session.inputs, scheduler)
        server = Server(session, write)
        # A thread, since Windows cannot poll a pipe; a daemon, since a read cannot be cancelled.
        threading.Thread(target=read, name="reactor-stdin", daemon=True).start()
        with closing(session):
            await finished.wait()
            server.shut_down()
    return server.exit_code or 0


def _read(source: int) -> bytes:
    try:
        return os.read(source, _READ_SIZE)
    except OSError:  # Node gives its children sockets, which can end with a reset.
        return b""
