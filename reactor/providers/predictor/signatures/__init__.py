"""Follows a changed signature, interface or type to the code that depends on it."""

from collections.abc import Iterator, Sequence

from reactor.nes import Request
from reactor.providers.predictor.candidate import Candidate
from reactor.providers.predictor.examples import Example
from reactor.providers.predictor.signatures.call_sites import follow_parameters
from reactor.providers.predictor.signatures.changes import changes_in
from reactor.providers.predictor.signatures.code import Code
from reactor.providers.predictor.signatures.implementations import follow_method
from reactor.providers.predictor.signatures.types import follow_types


def follow_signatures(request: Request, examples: Sequence[Example]) -> Iterator[Candidate]:
    if not (changes := changes_in(examples)):
        return
    code = Code(request, examples)
    for change in changes:
        if change.declaration.is_function:
            yield from follow_parameters(code, change)
            yield from follow_method(code, change)
    yield from follow_types(code, changes)
