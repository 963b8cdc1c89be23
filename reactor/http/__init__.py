"""The door for HTTP: what `reactor serve` runs, as an ASGI app."""

from reactor.http.service import Service

__all__ = ["Service"]
