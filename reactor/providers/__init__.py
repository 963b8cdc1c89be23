"""The built-in providers."""

from reactor.providers.completer import COMPLETER
from reactor.providers.predictor import PREDICTOR

__all__ = ["COMPLETER", "PREDICTOR"]
