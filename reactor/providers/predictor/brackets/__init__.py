"""Closes and indents a block that the user has opened."""

from collections.abc import Iterator, Sequence

from reactor.nes import Request
from reactor.providers.predictor.candidate import Candidate
from reactor.providers.predictor.examples import Example


def follow_brackets(request: Request, examples: Sequence[Example]) -> Iterator[Candidate]:
    yield from ()
