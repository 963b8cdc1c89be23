"""Spreads a null check to sibling functions."""

from collections.abc import Iterator, Sequence

from reactor.nes import Request
from reactor.providers.predictor.candidate import Candidate
from reactor.providers.predictor.examples import Example


def follow_guards(request: Request, examples: Sequence[Example]) -> Iterator[Candidate]:
    yield from ()
