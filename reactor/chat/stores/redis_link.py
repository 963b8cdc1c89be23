"""One pipelined connection to Redis, which is made again whenever it is needed."""

import hashlib
from collections.abc import Sequence
from functools import partial
from typing import Any

import anyio
from anyio.abc import TaskGroup
from anyio.streams.memory import MemoryObjectReceiveStream, MemoryObjectSendStream
from coredis.connection import TCPConnection, TCPLocation
from coredis.exceptions import NoScriptError, ReadOnlyError, RedisError
from coredis.pool import ConnectionPool

from reactor.chat.errors import StoreUnavailableError

Argument = str | bytes | int

_PATIENCE = 3.0
_FAULTS = (RedisError, OSError, anyio.BrokenResourceError, anyio.ClosedResourceError)


class Link:
    """Nothing is sent twice unasked, and every fault is a `StoreUnavailableError`.

    The client's pool only reads the URL: it loses a slot whenever a caller is cancelled while
    connecting, and its connections could overtake each other.
    """

    def __init__(self, url: str, script: str, tasks: TaskGroup) -> None:
        pool = ConnectionPool.from_url(url, decode_components=True, connect_timeout=_PATIENCE)
        if not isinstance(pool.location, TCPLocation):
            raise ValueError("a Redis URL needs a host")
        self._connection = partial(TCPConnection, pool.location, **pool.connection_kwargs)
        self._script, self._tasks = script, tasks
        self._digest = hashlib.sha1(script.encode(), usedforsecurity=False).hexdigest()
        self._call: _Call | None = None
        self._is_closed = False

    async def run_script(self, keys: Sequence[str], *arguments: Argument) -> Any:
        return await self.send(b"EVALSHA", self._digest, len(keys), *keys, *arguments)

    async def send(self, command: bytes, *arguments: Argument) -> Any:
        call = self._dial()
        try:
            with anyio.fail_after(_PATIENCE):
                connection = await call.answered()
                try:
                    return await connection.create_request(command, *arguments, decode=False)
                except NoScriptError:  # The server is new, or has restarted.
                    return await connection.create_request(
                        b"EVAL", self._script, *arguments[1:], decode=False
                    )
        except _FAULTS as error:
            if isinstance(error, TimeoutError | ReadOnlyError):
                call.hang_up()  # After a failover, the same address leads to another server.
            cause = str(error) or f"no answer in {_PATIENCE:g} s"
            raise StoreUnavailableError(f"Redis: {cause}") from error

    def close(self) -> None:
        self._is_closed = True
        self._tasks.cancel_scope.cancel()

    def _dial(self) -> "_Call":
        if self._is_closed:
            raise StoreUnavailableError("the inbox is closed")
        if self._call is None or self._call.has_ended:
            self._call = _Call(self._connection())
            self._tasks.start_soon(self._call.run)
        return self._call


class _Call:
    """One connection, from the attempt to make it until it ends."""

    def __init__(self, connection: TCPConnection) -> None:
        self.has_ended = False
        self._connection = connection
        self._settled = anyio.Event()
        self._scope = anyio.CancelScope()
        self._why = "the connection was lost"

    async def run(self) -> None:
        try:
            with self._scope:
                await self._connection.run(task_status=self)
        except RedisError as error:
            self._why = str(error)
        finally:
            self.has_ended = True
            self._settled.set()
            for part in vars(self._connection).values():  # Left open if it never connected.
                if isinstance(part, MemoryObjectSendStream | MemoryObjectReceiveStream):
                    part.close()

    def started(self, value: None = None) -> None:
        self._settled.set()

    async def answered(self) -> TCPConnection:
        if not self._settled.is_set():
            await self._settled.wait()
        if self.has_ended or not self._connection.usable:
            raise ConnectionError(self._why)
        return self._connection

    def hang_up(self) -> None:
        self.has_ended = True
        self._scope.cancel()
