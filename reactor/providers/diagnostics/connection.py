"""JSON-RPC with a child process, one request at a time."""

import math
import os
import signal
import sys
from collections.abc import AsyncIterator, Callable, Collection, Sequence
from contextlib import asynccontextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

import anyio
from anyio.abc import Process

from reactor.jsonrpc import ErrorResponse, Message, Notification, Parser, Request, Response, frame
from reactor.runtime.task_group import open_task_group

_GRACE = 1.0
_LAST_WORDS = 300


class RefusedError(ConnectionError):
    """The server answered a request with an error."""


class Connection:
    def __init__(self, process: Process) -> None:
        self.on_notification: Callable[[Notification], None] = lambda _: None
        self._process = process
        self._outbox, self._unsent = anyio.create_memory_object_stream[bytes](math.inf)
        self._ids = count(1)
        self._awaited: int | None = None
        self._reply: Response | ErrorResponse | None = None
        self._replied = anyio.Event()
        self._stderr = b""

    @staticmethod
    @asynccontextmanager
    async def to(command: Sequence[str], withheld: Collection[str]) -> AsyncIterator["Connection"]:
        """Run a server until the block is left. Raises `OSError` if it cannot start, or ends."""
        environment = {
            k: v for k, v in os.environ.items() if not (k.startswith("REACTOR_") or k in withheld)
        }
        # Not in the workspace, where `python -m server` would run a stranger's server.py.
        home = Path.home() if Path.home().is_dir() else Path(Path.cwd().anchor)
        with anyio.CancelScope(shield=True):
            process = await anyio.open_process(
                command, cwd=home, env=environment, start_new_session=True
            )
        self = Connection(process)
        try:
            with self._outbox, self._unsent:
                async with open_task_group() as tasks:
                    for work in (self._write, self._read, self._keep_last_words):
                        tasks.start_soon(work)
                    yield self
                    tasks.cancel_scope.cancel()
        finally:
            with anyio.CancelScope(shield=True):
                await _end(process)

    def notify(self, method: str, params: object) -> None:
        self._send(Notification(method, params))

    async def request(self, method: str, params: object) -> Any:
        self._awaited, self._replied = next(self._ids), anyio.Event()
        self._send(Request(self._awaited, method, params))
        await self._replied.wait()
        if isinstance(self._reply, ErrorResponse):
            raise RefusedError(f"it refused {method}: {self._reply.error.message!r}")
        return self._reply and self._reply.result

    def _send(self, message: Message) -> None:
        self._outbox.send_nowait(frame(message))

    async def _write(self) -> None:
        assert self._process.stdin
        with suppress(anyio.BrokenResourceError, OSError):  # The reader will tell why.
            async for data in self._unsent:
                await self._process.stdin.send(data)

    async def _read(self) -> None:
        assert self._process.stdout
        parser = Parser()
        async for data in self._process.stdout:
            for message in parser.feed(data):
                match message:
                    case Response() | ErrorResponse() if message.id == self._awaited:
                        self._reply = message
                        self._replied.set()
                    case Request(id, "workspace/configuration", {"items": list(items)}):
                        self._send(Response(id, [None] * len(items)))
                    case Request(id):
                        self._send(Response(id, None))
                    case Notification():
                        self.on_notification(message)
        with anyio.move_on_after(_GRACE):
            await self._process.wait()
        said = self._stderr.decode(errors="replace").strip().rpartition("\n")[2]
        status = self._process.returncode
        ending = "it closed its output" if status is None else f"it ended with status {status}"
        raise ConnectionError(f"{ending}, saying {said!r}" if said else ending)

    async def _keep_last_words(self) -> None:
        assert self._process.stderr
        async for data in self._process.stderr:
            self._stderr = (self._stderr + data)[-_LAST_WORDS:]


async def _end(process: Process) -> None:
    """End its children too: many servers are started by a wrapper."""
    if sys.platform == "win32":
        with suppress(OSError):
            process.kill()
    else:
        for ending in (signal.SIGTERM, signal.SIGKILL):
            with suppress(OSError):
                os.killpg(process.pid, ending)
            with anyio.move_on_after(_GRACE):
                await process.wait()
    await process.aclose()
