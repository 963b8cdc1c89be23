"""Follows a changed signature, interface or type to the code that depends on it."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from reactor.nes import Request
from reactor.providers.predictor.budget import is_too_large
from reactor.providers.predictor.candidate import Candidate
from reactor.providers.predictor.examples import Example
from reactor.providers.predictor.signatures.call_sites import follow_parameters
from reactor.providers.predictor.signatures.changes import Change, changes_in
from reactor.providers.predictor.signatures.code import Code
from reactor.providers.predictor.signatures.implementations import follow_method
from reactor.providers.predictor.signatures.recall import recalled
from reactor.providers.predictor.signatures.types import follow_types


def follow_signatures(request: Request, examples: Sequence[Example]) -> Iterator[Candidate]:
    examples = [
        e for e in recalled(request, examples) if e.document and not is_too_large(request, e.uri)
    ]
    if changes := changes_in(examples):
        for candidate in _follow(Code(request, examples), changes):
            yield replace(candidate, age=min(candidate.age, len(request.history) - 1))


def _follow(code: Code, changes: Sequence[Change]) -> Iterator[Candidate]:
    for change in changes:
        if change.declaration.is_function:
            yield from follow_parameters(code, change)
            yield from follow_method(code, change)
    yield from follow_types(code, changes)
