"""Follows a changed signature, interface or type to the code that depends on it."""

from collections.abc import Iterator, Sequence

from reactor.nes import Request
from reactor.providers.predictor.candidate import Candidate
from reactor.providers.predictor.examples import Example


def follow_signatures(request: Request, examples: Sequence[Example]) -> Iterator[Candidate]:
    yield from ()
