"""Runs the service on a port until a signal stops it."""

import logging
import os
import signal
import socket
from collections.abc import Callable
from functools import partial
from typing import Any

import anycorn
import anyio

from reactor.http.addresses import is_loopback
from reactor.http.service import Service

_BACKLOG = 1024


def listen(host: str, port: int) -> socket.socket:
    """Raises `ValueError` for an address that others could reach without a token."""
    if not is_loopback(host) and not os.environ.get("REACTOR_TOKEN", "").strip():
        raise ValueError(f"set REACTOR_TOKEN to listen on {host!r}, which is not loopback")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    # Or on a kept connection, each answer's body waits 40 ms for its head to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


async def serve(service: Service, listener: socket.socket, tell: Callable[[str], None]) -> None:
    host, port, *_ = listener.getsockname()
    config = anycorn.Config()
    config.backlog = _BACKLOG
    config.include_server_header = False
    config.errorlog = logging.getLogger("reactor.http")
    config.errorlog.setLevel(logging.WARNING)
    async with service.lifespan():
        config.bind = [f"fd://{listener.detach()}"]
        ready = f"Listening on http://{f'[{host}]' if ':' in host else host}:{port}"
        app: Any = service  # Starlette and anycorn spell ASGI's types differently.
        await anycorn.serve(app, config, shutdown_trigger=partial(_signalled, ready, tell))


async def _signalled(ready: str, tell: Callable[[str], None]) -> None:
    with anyio.open_signal_receiver(signal.SIGTERM, signal.SIGINT) as signals:
        tell(ready)
        await anext(signals)
    tell("Stopping once the posts under way have ended. Signal again to stop now.")
