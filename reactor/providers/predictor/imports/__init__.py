"""Adds and removes imports as the code comes to need them, or stops needing them."""

from collections.abc import Iterator, Sequence

from reactor.nes import Request
from reactor.providers.predictor.candidate import Candidate
from reactor.providers.predictor.examples import Example


def follow_imports(request: Request, examples: Sequence[Example]) -> Iterator[Candidate]:
    yield from ()
