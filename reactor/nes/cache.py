"""The last search: shared while it runs, then rebased over what the user does."""

from msgspec.structs import replace
from reactivex import Observable, abc, just
from reactivex.disposable import SerialDisposable
from reactivex.subject import ReplaySubject

from reactor.nes.feedback import Feedback
from reactor.nes.question import Question
from reactor.nes.request import Request
from reactor.nes.search import Search
from reactor.nes.suggestion import Suggestion
from reactor.text import Edit, rebase
from reactor.workspace import Change

_MOST_SUGGESTIONS = 16
_MOST_PLACES_TYPED = 64


class Cache:
    def __init__(self, search: Search, feedback: Feedback, scheduler: abc.SchedulerBase) -> None:
        self._search, self._feedback, self._scheduler = search, feedback, scheduler
        self._running = SerialDisposable()
        self._question: Question | None = None
        self._results = ReplaySubject[Suggestion]()
        self._all_started_at = 0.0
        self._cause: int | None = None
        self._found: list[Suggestion] = []
        self._typed: dict[str, Edit] = {}
        self._served: Suggestion | None = None

    def suggestions(
        self, question: Question, request: Request, wait: float
    ) -> Observable[Suggestion]:
        if kept := self._kept(question, request):
            return just(kept)
        # An explicit ask cannot share a search whose debounced providers are still waiting.
        if question != self._question or (wait == 0 and request.time < self._all_started_at):
            self._start(question, request, wait)
        return self._results

    def take_in(self, change: Change) -> None:
        """Keys are composed now and rebased over later, so that a mended typo is no conflict."""
        self._running.disposable = None
        self._served = None
        if self._found:
            typed = self._typed.get(change.uri, Edit()).then(change.edit)
            self._typed[change.uri] = typed
            if len(typed.replacements) > _MOST_PLACES_TYPED:
                self.clear()

    def clear(self) -> None:
        self._running.disposable = None
        self._question, self._found, self._typed, self._served = None, [], {}, None

    def _start(self, question: Question, request: Request, wait: float) -> None:
        self.clear()
        self._question, self._results = question, ReplaySubject()
        debounces = any(provider.debounced for provider in self._search.providers.values())
        self._all_started_at = request.time + (wait if debounces else 0.0)
        self._cause = request.history[-1].id if request.history else None
        self._running.disposable = (
            self._search.race(request, wait)
            .take_while(self._keep, inclusive=True)
            .subscribe(self._results, scheduler=self._scheduler)
        )

    def _keep(self, suggestion: Suggestion) -> bool:
        self._found.append(suggestion)
        return len(self._found) < _MOST_SUGGESTIONS

    def _kept(self, question: Question, request: Request) -> Suggestion | None:
        if self._question is None:
            return None
        if self._cause is not None and all(meant.id != self._cause for meant in request.history):
            return None  # what led to the suggestions was undone
        same_moment = question.differs_only_in_selection(self._question)
        for found in self._found:
            if not request.may_edit(found.uri):
                continue
            rebased = self._search.providers[found.provider].rebased
            if same_moment or rebased or self._is_being_typed(found):
                suggestion = self._rebased(found, request)
                if suggestion and not self._feedback.objection_to(suggestion):
                    self._served = suggestion
                    return suggestion
        return None

    def _is_being_typed(self, found: Suggestion) -> bool:
        typed = self._typed.get(found.uri)
        return bool(typed and found.edit.start <= typed.start and typed.end <= found.edit.end)

    def _rebased(self, found: Suggestion, request: Request) -> Suggestion | None:
        if self._served and self._served.id == found.id:
            return self._served
        if not (typed := self._typed.get(found.uri)):
            return found
        rest = rebase(found.edit, typed, found.base.value)
        return replace(found, edit=rest, base=request.documents[found.uri].text) if rest else None
