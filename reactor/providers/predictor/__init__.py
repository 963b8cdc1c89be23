"""The built-in provider of next edits: rules propose candidates, and one driver ranks them."""

from reactor.nes import Provider
from reactor.nes.provider import LocalProvider
from reactor.providers.predictor.driver import predict

PREDICTOR: Provider = LocalProvider("predictor", predict, rebase=False)
