"""Follows a changed signature, interface or type to the code that depends on it."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from reactor.nes import Request
from reactor.providers.predictor.budget import is_too_large, limited
from reactor.providers.predictor.candidate import Candidate
from reactor.providers.predictor.examples import Example
from reactor.providers.predictor.signatures.call_sites import follow_parameters
from reactor.providers.predictor.signatures.changes import Change, changes_in
from reactor.providers.predictor.signatures.code import Code
from reactor.providers.predictor.signatures.implementations import follow_method
from reactor.providers.predictor.signatures.recall import recalled
from reactor.providers.predictor.signatures.types import follow_types

_OLDEST_TYPE_CHANGE = 2
"""Following a value is dear, so it stops soon after the user has turned to other things."""


def follow_signatures(request: Request, examples: Sequence[Example]) -> Iterator[Candidate]:
    examples = [
        e for e in recalled(request, examples) if e.document and not is_too_large(request, e.uri)
    ]
    found: list[Candidate] = []
    with limited(request):
        if changes := changes_in(examples):
            oldest_type = len(examples) if request.exhaustive else _OLDEST_TYPE_CHANGE
            for candidate in _follow(Code(request, examples), changes, oldest_type):
                found.append(replace(candidate, age=min(candidate.age, len(request.history) - 1)))
    return iter(found)


def _follow(code: Code, changes: Sequence[Change], oldest_type: int) -> Iterator[Candidate]:
    for change in changes:
        if change.declaration.is_function:
            yield from follow_parameters(code, change)
            yield from follow_method(code, change)
    if any(change.age <= oldest_type for change in changes):
        yield from follow_types(code, changes)
