"""uvicorn's HTTP connections, with the limits that a port facing the internet needs."""

import asyncio
import math
import sys
from collections.abc import Callable
from typing import Any

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from reactor.http.receiver import MOST_AT_ONCE
from reactor.http.requests import BODY_HAS_ARRIVED

_LARGEST_HEAD = 64 * 2**10
_OTHER_DESCRIPTORS = 64


def most_connections() -> float:
    """Returns how many senders leave enough file descriptors for the store and the bot."""
    if sys.platform == "win32":
        return math.inf
    import resource

    limit, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    if limit == resource.RLIM_INFINITY:
        return math.inf
    return max(limit - MOST_AT_ONCE - _OTHER_DESCRIPTORS, limit // 2)


class Connection(HttpToolsProtocol):
    """A connection that, past the limit, displaces the one that has owed a request for longest.

    Args:
        waiting: The server's connections that have no whole request, longest first.
    """

    def __init__(self, waiting: dict["Connection", None], limit: float, **rest: Any) -> None:
        super().__init__(**rest)
        self._waiting, self._limit = waiting, limit
        self._head_bytes: int | None = 0
        self.parser = _Parser(self, self._head_without_upgrade)
        self.parser.set_dangerous_leniencies(lenient_data_after_close=True)  # As uvicorn's own.

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._waiting[self] = None
        if len(self.connections) > self._limit:
            longest = next(iter(self._waiting))
            del self._waiting[longest]
            longest.transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._waiting.pop(self, None)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self._head_bytes is not None:
            self._head_bytes += len(data)
        super().data_received(data)
        if (self._head_bytes or 0) > _LARGEST_HEAD and not self.transport.is_closing():
            self.send_400_response("The URL and headers must be at most 64 KiB.")

    def on_headers_complete(self) -> None:
        if not self.parser.should_upgrade():
            self._head_bytes = None
            super().on_headers_complete()

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            self._head_bytes = 0
            self.scope[BODY_HAS_ARRIVED] = True  # type: ignore[literal-required]
            if not self.cycle.response_complete:
                self._waiting.pop(self, None)
            super().on_message_complete()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        if self.cycle.response_complete and self in self.connections:
            self._waiting[self] = None

    def _head_without_upgrade(self) -> bytes:
        start = b"%s %s HTTP/1.1\r\n" % (self.parser.get_method(), self.url)
        lines = (b"%s: %s\r\n" % header for header in self.headers if header[0] != b"upgrade")
        return start + b"".join(lines) + b"\r\n"


class _Parser(httptools.HttpRequestParser):
    """Reads a request that offers an upgrade as a plain one. httptools would drop its body.

    Java's client, for one, offers HTTP/2 in this way by default.
    """

    def __init__(self, protocol: Connection, plain_head: Callable[[], bytes]) -> None:
        super().__init__(protocol)
        self._plain_head = plain_head

    def feed_data(self, data: Any) -> None:
        try:
            super().feed_data(data)
        except httptools.HttpParserUpgrade as upgrade:
            super().feed_data(self._plain_head() + data[upgrade.args[0] :])
