"""The suggestion pipeline, and the protocol of its providers."""

from reactor.nes.provider import Provider
from reactor.nes.request import Request
from reactor.nes.suggestion import Suggestion

__all__ = ["Provider", "Request", "Suggestion"]
