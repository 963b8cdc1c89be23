"""uvicorn's HTTP connections, with the limits that a port facing the internet needs."""

import asyncio
from collections.abc import Callable
from typing import Any

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from reactor.http.requests import BODY_HAS_ARRIVED

_LARGEST_HEAD = 64 * 2**10


class Connection(HttpToolsProtocol):
    """One client's connection. Past the limit, a new one closes the one that is longest idle.

    Args:
        waiting: The server's connections that have no whole request, longest first.
    """

    def __init__(self, waiting: dict["Connection", None], limit: int, **rest: Any) -> None:
        super().__init__(**rest)
        self._waiting, self._limit = waiting, limit
        self._head_bytes = 0
        self._renew_parser()

    def _renew_parser(self) -> None:
        self.parser = _Parser(self, self._decline_upgrade)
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
        self._head_bytes += len(data)  # Until a body or the request's end. So trailers count too.
        super().data_received(data)
        if self._head_bytes > _LARGEST_HEAD and not self.transport.is_closing():
            self.send_400_response("The URL and headers must be at most 64 KiB.")

    def on_headers_complete(self) -> None:
        if not self.parser.should_upgrade():
            self._head_bytes = 0
            super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        super().on_body(body)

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

    def shutdown(self) -> None:
        if self in self._waiting:
            self.transport.close()
        super().shutdown()

    def _decline_upgrade(self, rest: bytes) -> None:
        """Reads the request again without its `Upgrade` header."""
        start = b"%s %s HTTP/1.1\r\n" % (self.parser.get_method(), self.url)
        lines = [b"%s: %s\r\n" % header for header in self.headers if header[0] != b"upgrade"]
        self._renew_parser()
        httptools.HttpRequestParser.feed_data(self.parser, b"".join([start, *lines, b"\r\n", rest]))


class _Parser(httptools.HttpRequestParser):
    """Reads a request that offers an upgrade as a plain one. httptools would drop its body.

    Java's client, for one, offers HTTP/2 in this way by default.
    """

    def __init__(self, protocol: Connection, decline: Callable[[bytes], None]) -> None:
        super().__init__(protocol)
        self._decline = decline

    def feed_data(self, data: Any) -> None:
        try:
            super().feed_data(data)
        except httptools.HttpParserUpgrade as upgrade:
            self._decline(data[upgrade.args[0] :])
