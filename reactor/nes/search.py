"""The race between the providers. Filters run inside each racer, so a bad edit cannot win."""

import logging
from collections.abc import Callable, Sequence
from itertools import count

from msgspec.structs import replace
from reactivex import Observable, empty, timer
from reactivex import operators as ops

from reactor.nes.feedback import Feedback
from reactor.nes.filters import objection_to
from reactor.nes.fitting import fitted
from reactor.nes.provider import Provider, suggestions_from
from reactor.nes.request import Request
from reactor.nes.suggestion import Suggestion
from reactor.streams import race

Operator = Callable[[Observable[Suggestion]], Observable[Suggestion]]

_log = logging.getLogger("reactor")


class Search:
    def __init__(
        self,
        providers: Sequence[Provider],
        feedback: Feedback,
        operator: Operator | None,
        min_confidence: float,
        deadline: float | None,
    ) -> None:
        self.providers = {provider.name: provider for provider in providers}
        if len(self.providers) < len(providers):
            raise ValueError(f"providers need different names: {[p.name for p in providers]}")
        self._feedback = feedback
        self._operator = operator or (lambda suggestions: suggestions)
        self._min_confidence = min_confidence
        self._deadline = deadline
        self._ids = count(1)

    def race(self, request: Request, wait: float) -> Observable[Suggestion]:
        """The winner's suggestions. Debounced providers start after `wait` seconds."""
        providers = list(self.providers.values())
        return race(
            *(self._racer(provider, request, wait) for provider in providers),
            handicaps=[provider.handicap for provider in providers],
            deadline=None if self._deadline is None else wait + self._deadline,
        )

    def _racer(self, provider: Provider, request: Request, wait: float) -> Observable[Suggestion]:
        def stamped(suggestion: Suggestion) -> Suggestion:
            return replace(fitted(suggestion, request), provider=provider.name, id=next(self._ids))

        def report(error: Exception, _: object) -> Observable[Suggestion]:
            _log.error("the provider %r failed: %s", provider.name, error, exc_info=error)
            return empty()

        proposed = suggestions_from(provider, request)
        started = timer(wait).switch_map(lambda _: proposed) if provider.debounced else proposed
        return (
            started.map(stamped)
            .filter(lambda suggestion: self._objection_to(suggestion, request) is None)
            .pipe(self._operator, ops.catch(report))
        )

    def _objection_to(self, suggestion: Suggestion, request: Request) -> str | None:
        if suggestion.confidence < self._min_confidence:
            return "not sure enough"
        return self._feedback.objection_to(suggestion) or objection_to(suggestion, request)
