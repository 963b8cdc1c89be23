"""The built-in providers."""

from reactor.providers.predictor import PREDICTOR

__all__ = ["PREDICTOR"]
