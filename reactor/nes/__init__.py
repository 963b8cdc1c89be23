"""The suggestion pipeline, and the protocol of its providers."""

from reactor.nes.journal import Activity
from reactor.nes.metrics import Latency, Metrics, Outcomes, Races
from reactor.nes.provider import Provider, ProviderUnavailableError
from reactor.nes.request import Request
from reactor.nes.suggestion import Proposal, Suggestion

__all__ = [
    "Activity",
    "Latency",
    "Metrics",
    "Outcomes",
    "Proposal",
    "Provider",
    "ProviderUnavailableError",
    "Races",
    "Request",
    "Suggestion",
]
