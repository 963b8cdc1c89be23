"""How each provider fared in one race."""

import logging

from reactivex import Observable, defer, empty
from reactivex import operators as ops

from reactor.nes.journal import Journal, Kind
from reactor.nes.provider import ProviderUnavailableError
from reactor.nes.suggestion import Suggestion

_TOO_LATE = "missed the deadline"

_log = logging.getLogger("reactor")


class Trace:
    def __init__(self, journal: Journal) -> None:
        self.is_conclusive = True
        """Whether every provider had its say, so that asking again would find nothing new."""
        self._journal = journal
        self._running: dict[str, float] = {}
        self._reasons: dict[str, str] = {}
        self._answered: set[str] = set()

    @property
    def silence(self) -> str:
        reasons = [f"{provider}: {reason}" for provider, reason in self._reasons.items()]
        return "; ".join(reasons) or "no provider ran"

    def dropped(self, provider: str, objection: str) -> None:
        self._reasons.setdefault(provider, objection)

    def following(self, provider: str, racer: Observable[Suggestion]) -> Observable[Suggestion]:
        """The racer, with its start and end noted, and its failure contained."""

        def start(_: object) -> Observable[Suggestion]:
            self._running[provider] = self._journal.now()
            self._journal.note("started", provider)
            return racer.do_action(lambda _: self._answered.add(provider), on_completed=finish)

        def finish() -> None:
            if provider not in self._answered:
                self._end(provider, "lost", self._reasons.get(provider, "nothing to suggest"))

        def fail(error: Exception, _: object) -> Observable[Suggestion]:
            if isinstance(error, ProviderUnavailableError):
                self._end(provider, "unavailable", str(error) or "unavailable")
            else:
                _log.error("the provider %r failed: %s", provider, error, exc_info=error)
                self._end(provider, "failed", f"{type(error).__name__}: {error}")
            return empty()

        return defer(start).pipe(ops.catch(fail))

    def judging(self, race: Observable[Suggestion]) -> Observable[Suggestion]:
        def win(suggestion: Suggestion) -> None:
            self._end(suggestion.provider, "won", "")
            self._cancel_all(f"{suggestion.provider} was first")

        return race.do_action(win, on_completed=lambda: self._cancel_all(_TOO_LATE)).pipe(
            ops.finally_action(lambda: self._cancel_all("no longer wanted"))
        )

    def _cancel_all(self, reason: str) -> None:
        for provider in list(self._running):
            if reason == _TOO_LATE:
                _log.warning("the provider %r missed the deadline", provider)
            self._end(provider, "cancelled", reason)

    def _end(self, provider: str, kind: Kind, reason: str) -> None:
        if (started := self._running.pop(provider, None)) is not None:
            self.is_conclusive &= kind in ("won", "lost")
            self._reasons[provider] = reason
            self._journal.note(kind, provider, reason=reason, since=started)
