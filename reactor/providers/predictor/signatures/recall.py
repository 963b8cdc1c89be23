"""Keeps a rule going when its accepted suggestions have pushed its cause out of the history."""

from collections.abc import Sequence

from msgspec.structs import replace

from reactor.nes import Request
from reactor.nes.request import verdicts_of
from reactor.providers.predictor.examples import Example, examples_in
from reactor.workspace import syntax_of

PARAMETERS, IMPLEMENTATIONS = "parameters of ", "implementations of "
"""How the names of two rules begin. They end in the name of the function."""

_HISTORIES = 4


def recalled(request: Request, examples: Sequence[Example]) -> Sequence[Example]:
    """The examples, with older ones from the documents that name the function being followed."""
    last = verdicts_of(request)[-1] if verdicts_of(request) else None
    if not (last and last.accepted and last.rule.startswith((PARAMETERS, IMPLEMENTATIONS))):
        return examples
    if not request.history:
        return examples
    word, oldest = last.rule.split()[-1], request.history[0].id
    older = sorted(
        (
            meant
            for document in request.documents.values()
            if syntax_of(document).offsets(word) or document.uri == request.active
            for meant in document.history.edits
            if meant.id < oldest
        ),
        key=lambda meant: meant.id,
    )
    # A document forgets too, and a call whose edit is forgotten would be edited again.
    history = (*older, *request.history)[-_HISTORIES * len(request.history) :]
    return examples_in(replace(request, history=history)) if older else examples
