"""The built-in provider: local rules propose candidates, and one ranker puts them in order."""

from collections import Counter
from collections.abc import Iterable, Iterator
from operator import itemgetter

from reactor.nes import Proposal, Provider, Request
from reactor.nes.provider import LocalProvider
from reactor.providers.predictor.brackets import follow_brackets
from reactor.providers.predictor.candidate import ESTABLISHED, REFACTORINGS, Candidate, Features
from reactor.providers.predictor.examples import examples_in
from reactor.providers.predictor.features import described
from reactor.providers.predictor.guards import follow_guards
from reactor.providers.predictor.imports import follow_imports
from reactor.providers.predictor.ranker import confidence
from reactor.providers.predictor.renames import follow_renames
from reactor.providers.predictor.repeats import repeat_examples
from reactor.providers.predictor.signatures import follow_signatures

_RULES = (
    follow_renames,
    follow_signatures,
    follow_guards,
    follow_imports,
    follow_brackets,
    repeat_examples,
)
_LIKELY, _HOPELESS = 0.45, 0.1


def predict(request: Request) -> Iterator[Proposal]:
    return ranked(request, candidates_for(request))


def candidates_for(request: Request) -> list[tuple[Candidate, Features]]:
    examples = examples_in(request)
    found = (candidate for rule in _RULES for candidate in rule(request, examples))
    return described(found, request, examples) if request.history else []


def ranked(
    request: Request, candidates: Iterable[tuple[Candidate, Features]]
) -> Iterator[Proposal]:
    rated = [(confidence(candidate, features), candidate) for candidate, features in candidates]
    rated = [each for each in _evened(rated) if each[0] >= _HOPELESS or request.exhaustive]
    places = Counter(candidate.rule for sure, candidate in rated if sure >= _LIKELY)
    for sure, candidate in sorted(rated, key=lambda each: _order(each[0], each[1], request)):
        more = 0 if request.exhaustive else places[candidate.rule] - 1
        yield Proposal(
            candidate.uri,
            candidate.edit,
            confidence=sure,
            explanation=candidate.explanation + (f", {more} more" if more > 0 else ""),
            pattern=candidate.pattern,
            rule=candidate.rule,
            cause=request.history[-1 - candidate.age].id,
        )


def _evened(rated: list[tuple[float, Candidate]]) -> list[tuple[float, Candidate]]:
    """Places that a refactoring finds equally due come in reading order, so Tab does not jump."""
    evened = []
    least: dict[object, float] = {}
    for sure, it in sorted(rated, key=itemgetter(0)):
        is_due = it.kind in REFACTORINGS and sure >= _LIKELY
        evened.append((least.setdefault((it.rule, it.confidence), sure) if is_due else sure, it))
    return evened


def _order(
    sure: float, candidate: Candidate, request: Request
) -> tuple[float, bool, str, bool, int]:
    """Among those as sure, go on downwards from the last edit, then wrap around."""
    last, start = request.history[-1], candidate.edit.start
    is_above = candidate.uri == last.uri and start < last.edit.start
    return -min(sure, ESTABLISHED), candidate.uri != request.active, candidate.uri, is_above, start


PREDICTOR: Provider = LocalProvider("predictor", predict, rebase=False)
