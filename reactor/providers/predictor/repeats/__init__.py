"""Repeats what the user did, at similar places. It needs no grammar."""

from collections.abc import Iterator

from reactor.nes import Request
from reactor.providers.predictor.candidate import Candidate
from reactor.providers.predictor.examples import Example
from reactor.providers.predictor.repeats.blocks import repeat_deletions, repeat_insertions
from reactor.providers.predictor.repeats.rewrites import repeat_rewrites


def repeat_examples(request: Request, examples: list[Example]) -> Iterator[Candidate]:
    documents = [document for uri, document in request.documents.items() if request.may_edit(uri)]
    for repeat in (repeat_rewrites, repeat_insertions, repeat_deletions):
        yield from repeat(examples, documents)
