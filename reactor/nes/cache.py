"""The last search: shared while it runs, then rebased over what the user does."""

from collections.abc import Callable

from msgspec.structs import replace
from reactivex import Observable, abc, concat, defer, empty, timer
from reactivex.disposable import SerialDisposable
from reactivex.subject import ReplaySubject

from reactor.nes.at_once import at_once
from reactor.nes.filters import objection_to
from reactor.nes.journal import Journal
from reactor.nes.provider import LocalProvider, Provider
from reactor.nes.question import Question
from reactor.nes.rejections import Rejections
from reactor.nes.request import Request, unopened_in
from reactor.nes.search import Search
from reactor.nes.suggestion import Suggestion
from reactor.nes.trace import Trace
from reactor.streams.first_or import first_or
from reactor.text import Edit, Text, rebase
from reactor.workspace import Change

_MOST_SUGGESTIONS = 16
_MOST_PLACES_TYPED = 64
_SECOND_OPINION_TIME = 0.05


class Cache:
    def __init__(
        self,
        search: Search,
        enters: Callable[[Provider], bool],
        rejections: Rejections,
        journal: Journal,
        scheduler: abc.SchedulerBase,
    ) -> None:
        self._enters = enters
        self._search, self._rejections = search, rejections
        self._journal, self._scheduler = journal, scheduler
        self._running = SerialDisposable()
        self._question: Question | None = None
        self._trace = Trace(journal)
        self._results = ReplaySubject[Suggestion]()
        self._all_started_at = 0.0
        self._cause: int | None = None
        self._found: list[Suggestion] = []
        self._typed: dict[str, Edit] = {}
        self._unopened: dict[str, Text] = {}
        self._served: Suggestion | None = None
        self._second_opinion: tuple[Question, Suggestion] | None = None

    def first(
        self, question: Question, request: Request, wait: float
    ) -> Observable[Suggestion | str]:
        """The best suggestion, or the reason why there is none."""
        self._follow_disk(request)
        from_search = defer(lambda _: self._first(question, request, wait))
        if not self._is_left_over_from_model():
            return from_search
        return concat(self._ask_quick_providers(question, request), from_search).take(1)

    def _follow_disk(self, request: Request) -> None:
        """Unopened files come, go and change with no event. Only what saw them is outdated."""
        texts = {uri: file.text for uri, file in unopened_in(request).items()}
        is_same = len(texts) == len(self._unopened) and all(
            self._unopened.get(uri) is text for uri, text in texts.items()
        )
        if request.cross_file and not is_same:
            self._unopened, self._second_opinion = texts, None
            if not self._found or isinstance(self._winner, LocalProvider):
                self.clear()

    @property
    def _winner(self) -> Provider:
        return self._search.providers[self._found[0].provider]

    def _is_left_over_from_model(self) -> bool:
        if not (self._found and self._typed):
            return False
        is_kept = self._winner.wait_for_pause and self._winner.rebase
        return is_kept and not any(map(self._is_being_begun, self._found))

    def _is_being_begun(self, found: Suggestion) -> bool:
        typed = self._typed.get(found.uri, Edit())
        return self._is_being_typed(found) and bool(rebase(found.edit, typed, found.base.value))

    def _ask_quick_providers(self, question: Question, request: Request) -> Observable[Suggestion]:
        """What a model said before the last change must not hide what follows from that change."""
        if self._second_opinion and self._second_opinion[0].differs_only_in_selection(question):
            return at_once(self._second_opinion[1])

        def remember(suggestion: Suggestion) -> None:
            self._second_opinion = question, suggestion

        if not (quick := [p for p in self._entrants() if not (p.wait_for_pause or p.rebase)]):
            return empty()
        race = self._search.race(quick, request, 0.0, Trace(self._journal))
        return race.take_until(timer(_SECOND_OPINION_TIME)).do_action(remember)

    def _entrants(self) -> list[Provider]:
        return list(filter(self._enters, self._search.providers.values()))

    def _first(
        self, question: Question, request: Request, wait: float
    ) -> Observable[Suggestion | str]:
        if kept := self._kept(question, request):
            self._journal.note("rebased" if kept.uri in self._typed else "cached", kept.provider)
            return at_once(kept)
        if self._is_streaming(question):
            again = defer(lambda _: self._first(question, request, wait))
            return (
                self._results.skip(len(self._found)).take(1).to_list().switch_map(lambda _: again)
            )
        if not self._can_share(question, request, wait):
            self._start(question, request, wait)
        trace = self._trace
        return self._results.pipe(first_or(lambda: trace.silence))

    def cancel(self) -> None:
        self._running.disposable = None
        if not self._found and not self._results.is_stopped:
            self._question = None

    def _is_streaming(self, question: Question) -> bool:
        """Whether the winner, whose edits so far are used up, may yet give another."""
        if not self._found or not self._question or self._results.is_stopped:
            return False
        is_running = self._running.disposable is not None
        is_same_host = question.cross_file == self._question.cross_file
        return is_running and is_same_host and self._winner.rebase and bool(self._typed)

    def _can_share(self, question: Question, request: Request, wait: float) -> bool:
        if question != self._question or self._found:
            return False
        if self._results.is_stopped:
            return self._trace.is_conclusive
        # An explicit ask cannot share a search that is still waiting for the user to pause.
        return wait > 0 or request.time >= self._all_started_at

    def take_in(self, change: Change, *, is_accept: bool) -> None:
        """Keys are composed now and rebased over later, so that a mended typo is no conflict."""
        if not (is_accept and self._found and self._winner.rebase):
            self.cancel()
        self._served = None
        if self._found:
            typed = self._typed.get(change.uri, Edit()).then(change.edit)
            self._typed[change.uri] = typed
            if len(typed.replacements) > _MOST_PLACES_TYPED:
                self._catch_up(change.uri, change.after)

    def _catch_up(self, uri: str, text: Text) -> None:
        """Rebase now, so that what was typed does not pile up."""
        rebased = (
            self._rebased(found, text) if found.uri == uri else found for found in self._found
        )
        self._found = [found for found in rebased if found]
        del self._typed[uri]

    def clear(self) -> None:
        self._running.disposable = None
        self._question, self._found, self._typed, self._served = None, [], {}, None

    def _start(self, question: Question, request: Request, wait: float) -> None:
        self.clear()
        self._question, self._results = question, ReplaySubject()
        self._trace = Trace(self._journal)
        entrants = self._entrants()
        waits = any(provider.wait_for_pause for provider in entrants)
        self._all_started_at = request.time + (wait if waits else 0.0)
        self._cause = request.history[-1].id if request.history else None
        self._running.disposable = (
            self._search.race(entrants, request, wait, self._trace)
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
            provider = self._search.providers[found.provider]
            if not (request.may_edit(found.uri) and self._enters(provider)):
                continue
            if same_moment or provider.rebase or self._is_being_typed(found):
                suggestion = self._rebased(found, request.documents[found.uri].text)
                if suggestion and provider.completes and not _goes_on(found, suggestion, request):
                    continue
                if suggestion and self._still_passes(suggestion, request):
                    self._served = suggestion
                    return suggestion
        return None

    def _still_passes(self, suggestion: Suggestion, request: Request) -> bool:
        """The filters cost a parse, so only typing on its own lines sends it through them again."""
        if self._rejections.against(suggestion, request):
            return False
        text, edit = suggestion.base, suggestion.edit
        first, last = text.line_span(edit.start)[0], text.line_span(edit.end)[1]
        typed = self._typed.get(suggestion.uri, Edit()).placed()
        is_beside = any(
            first <= end < edit.start or edit.end < start < last or start == end == edit.start
            for _, start, end in typed
        )
        return not (is_beside and objection_to(suggestion, request))

    def _is_being_typed(self, found: Suggestion) -> bool:
        typed = self._typed.get(found.uri)
        return bool(typed and found.edit.start <= typed.start and typed.end <= found.edit.end)

    def _rebased(self, found: Suggestion, text: Text) -> Suggestion | None:
        if self._served and self._served.id == found.id:
            return self._served
        if not (typed := self._typed.get(found.uri)):
            return found
        rest = rebase(found.edit, typed, found.base.value)
        return replace(found, edit=rest, base=text) if rest else None


def _goes_on(found: Suggestion, rest: Suggestion, request: Request) -> bool:
    """Tells whether a completion is still at the cursor, after the text that it was made for."""
    cursor, edit = request.documents[rest.uri].selection.end, rest.edit
    line = found.base.value[found.base.line_span(found.edit.start)[0] : found.edit.start]
    is_at_cursor = rest.uri == request.active and edit.start <= cursor <= edit.end
    earliest = max(edit.start - len(line) - sum(len(it.text) for it in found.edit.replacements), 0)
    return is_at_cursor and rest.base.value.find(line, earliest, edit.end) >= 0
