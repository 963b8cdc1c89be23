"""The built-in provider: local rules propose candidates, and it puts them in order."""

from collections import Counter
from collections.abc import Iterator

from reactor.nes import Proposal, Provider, Request
from reactor.providers.predictor.brackets import follow_brackets
from reactor.providers.predictor.candidate import Candidate
from reactor.providers.predictor.examples import examples_in
from reactor.providers.predictor.guards import follow_guards
from reactor.providers.predictor.imports import follow_imports
from reactor.providers.predictor.renames import follow_renames
from reactor.providers.predictor.repeats import repeat_examples
from reactor.providers.predictor.signatures import follow_signatures

_GENERATORS = (
    follow_renames,
    follow_signatures,
    follow_guards,
    follow_imports,
    follow_brackets,
    repeat_examples,
)


def predict(request: Request) -> Iterator[Proposal]:
    examples = examples_in(request)
    best: dict[object, Candidate] = {}
    for generate in _GENERATORS:
        for candidate in generate(request, examples):
            rival = best.setdefault((candidate.uri, candidate.edit), candidate)
            if candidate.confidence > rival.confidence:
                best[candidate.uri, candidate.edit] = candidate
    places = Counter(candidate.rule for candidate in best.values() if candidate.confidence >= 0.5)
    for candidate in sorted(best.values(), key=lambda candidate: _order(candidate, request)):
        more = 0 if request.exhaustive else places[candidate.rule] - 1
        yield Proposal(
            candidate.uri,
            candidate.edit,
            confidence=candidate.confidence,
            explanation=candidate.explanation + (f", {more} more" if more > 0 else ""),
            rule=candidate.rule,
            cause=request.history[-1 - candidate.age].id,
        )


def _order(candidate: Candidate, request: Request) -> tuple[float, bool, str, bool, int]:
    """Among those about as sure, go on downwards from the last edit, then wrap around."""
    last = request.history[-1]
    start = candidate.edit.start
    is_above = candidate.uri == last.uri and start < last.edit.start
    elsewhere = candidate.uri != request.active
    return -round(candidate.confidence, 1), elsewhere, candidate.uri, is_above, start


PREDICTOR = Provider("predictor", predict, rebase=False, sees_unopened=True)
