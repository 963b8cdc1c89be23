"""The pipeline, once for next edits and once for completions, since a screen has room for both."""

from collections.abc import Callable, Sequence

from reactivex import Observable, abc

from reactor.nes.at_once import at_once
from reactor.nes.cache import Cache
from reactor.nes.feedback import Feedback
from reactor.nes.journal import Journal
from reactor.nes.pace import Pace
from reactor.nes.pipeline import Pipeline
from reactor.nes.provider import Provider
from reactor.nes.rejections import Rejections
from reactor.nes.search import Refine, Search
from reactor.nes.suggestion import Suggestion
from reactor.streams import DelaySettings
from reactor.workspace import Change, Workspace
from reactor.workspace.events import Event


class Lanes:
    """Each lane has its own question and cache. They share the filters, rejections and metrics."""

    def __init__(
        self,
        workspace: Workspace,
        providers: Sequence[Provider],
        refine: Refine | None,
        journal: Journal,
        scheduler: abc.SchedulerBase,
        *,
        min_confidence: float,
        deadline: float | None,
        delay: DelaySettings,
    ) -> None:
        rejections = Rejections()
        search = self._search = Search(
            providers, refine, rejections, journal, min_confidence=min_confidence, deadline=deadline
        )

        def take_in(event: Event) -> None:
            if isinstance(event, Change):
                journal.note("changed", event.uri)
                rejections.follow(event)

        def lane(enters: Callable[[Provider], bool], *, holds: bool) -> Pipeline:
            cache = Cache(search, enters, rejections, journal, scheduler)
            feedback = Feedback(workspace, rejections, journal)
            pace = Pace(scheduler, delay, workspace, journal)
            return Pipeline(workspace, cache, feedback, pace, journal, scheduler, holds=holds)

        workspace.events.subscribe(take_in)
        self._host_completes = False
        self.edits = lane(lambda it: not (it.completes and self._host_completes), holds=True)
        self.completions: Pipeline | None = None
        if any(provider.completes for provider in providers):
            # The rest of a completion that is being typed has to stay on screen.
            self.completions = lane(lambda it: it.completes, holds=False)

    def complete(self, *, explicit: bool) -> Observable[Suggestion | None]:
        if self.completions is None:
            return at_once(None)
        self._host_completes = True
        return self.completions.ask(explicit=explicit, cross_file=False)

    def everything(self, provider: str | None) -> Observable[tuple[Suggestion, ...]]:
        return self._search.everything(self.edits.request(exhaustive=True), provider)

    def reconsider(self) -> None:
        """Forget the answers so far, silence included, because `refine` now judges otherwise."""
        self.edits.reconsider()
        if self.completions:
            self.completions.reconsider()

    def feedback_on(self, suggestion: Suggestion) -> Feedback:
        if self.completions and self.completions.feedback.knows(suggestion):
            return self.completions.feedback
        return self.edits.feedback

    def close(self) -> None:
        self.edits.close()
        if self.completions:
            self.completions.close()
