"""The suggestion chain: from changes, selections and asks to one answer at the right time."""

import logging
from collections.abc import Callable
from types import MappingProxyType

from reactivex import Observable, abc, defer, empty, just, timer

from reactor.analysis import Analysis
from reactor.index import Index
from reactor.nes.audience import Asker, Audience
from reactor.nes.cache import Cache
from reactor.nes.feedback import Feedback
from reactor.nes.journal import Activity, Journal
from reactor.nes.pace import Pace
from reactor.nes.question import Answer, Question
from reactor.nes.request import CompletionTerms, Request
from reactor.nes.suggestion import Suggestion
from reactor.runtime.broadcast import Broadcast
from reactor.streams import adaptive_debounce
from reactor.workspace import Change, Selection, Workspace
from reactor.workspace.document import LONGEST_TEXT
from reactor.workspace.events import Closed, Event, Opened

_log = logging.getLogger("reactor")


class Pipeline:
    """Answers one lane's questions. It works only while someone is asking or listening.

    Args:
        pause: Says when the user has paused, so that costly providers may start.
        pace: Says when an answer may be shown.
        terms: Given only for the lane of completions.
    """

    def __init__(
        self,
        workspace: Workspace,
        index: Index,
        analysis: Analysis,
        cache: Cache,
        feedback: Feedback,
        pause: Pace,
        pace: Pace,
        journal: Journal,
        scheduler: abc.SchedulerBase,
        terms: Callable[[], CompletionTerms] | None,
    ) -> None:
        self.feedback, self.pace, self._analysis = feedback, pace, analysis
        self._index, self._pause, self._terms = index, pause, terms
        self._workspace, self._cache, self._journal = workspace, cache, journal
        self._audience = Audience(on_deserted=self._abandon)
        self._questions = Broadcast[Question | None]()
        self._question: Question | None = None
        self._revision = 0

        workspace.events.subscribe(self._take_in)
        journal.filter(lambda activity: activity.kind == "rejected").subscribe(self._after_reject)
        # Changes, selections and asks each pose a question. None withdraws the last.
        self._chain = (
            self._questions.switch_map(self._from_cache_or_race)
            .pipe(adaptive_debounce(pace.time_to_wait))
            .filter(lambda answer: answer.question is self._question)
            .subscribe(self._deliver, scheduler=scheduler)
        )

    def _from_cache_or_race(self, question: Question | None) -> Observable[Answer]:
        if question is None:
            return empty()
        asked_at = self._journal.now()

        def look(_: object) -> Observable[Suggestion | str]:
            request = self.request(cross_file=question.cross_file)
            return self._cache.first(question, request, self._pause.time_to_wait())

        def answer(found: Suggestion | str) -> Answer:
            self._journal.note("found", since=asked_at)
            if self._terms and isinstance(found, Suggestion) and self.feedback.knows(found):
                self.pace.hurry()  # The rest of a completion that is being typed stays on screen.
            return Answer(question, found + self._size_note() if isinstance(found, str) else found)

        # Unasked, it waits for the scheduler's next turn, so that a burst of keys costs one search.
        found = defer(look) if self._audience.is_asking else timer(0.0).switch_map(look)
        return found.catch(_as_silence).map(answer)

    def _size_note(self) -> str:
        """The likeliest cause of silence in a long document is its length."""
        document = self._workspace.documents.get(self._workspace.active or "")
        length = len(document.text) if document else 0
        if length > LONGEST_TEXT:
            return f"; the document has over {LONGEST_TEXT:,} characters, and is left out"
        return ""

    def ask(self, *, explicit: bool, cross_file: bool) -> Observable[Suggestion | None]:
        def subscribe(asker: Asker, _: object = None) -> abc.DisposableBase:
            question = self._current_question(cross_file)
            if question != self._question:
                self._supersede("another question was asked")
            if explicit:
                self._hurry()
            subscription = self._audience.add_asker(asker)
            self._pose(question)
            return subscription

        return Observable(subscribe)

    def suggestions(self) -> Observable[Suggestion]:
        def subscribe(
            listener: abc.ObserverBase[Suggestion], _: object = None
        ) -> abc.DisposableBase:
            subscription = self._audience.add_listener(listener)
            if not self._audience.is_asking:
                self._pose(self._current_question())
            return subscription

        # A cursor move finds the same suggestion again, which is still on screen.
        return (
            Observable(subscribe)
            .distinct_until_changed(lambda _: self.feedback.showings)
            .filter(self.is_current)
        )

    def is_current(self, suggestion: Suggestion) -> bool:
        is_unchanged = self._workspace.text_of(suggestion.uri) is suggestion.base
        return is_unchanged and self.feedback.is_on_screen(suggestion)

    def request(self, *, cross_file: bool = True, exhaustive: bool = False) -> Request:
        documents, active = self._workspace.snapshots(), self._workspace.active
        history = self._workspace.history
        knows_disk = self._terms or self._index.files.roots
        if knows_disk and (ignored := set(filter(self._index.sources.is_ignored, documents))):
            # What is written in an ignored file must not be offered in another.
            cross_file &= active not in ignored
            history = tuple(it for it in history if it.uri == active or it.uri not in ignored)
            if self._terms:
                documents = {
                    u: it for u, it in documents.items() if u == active or u not in ignored
                }
        source = self._workspace.unopened if cross_file else None
        unopened = source.snapshots() if source else {}
        return Request(
            documents=MappingProxyType({**documents, **unopened}),
            active=active if active in documents else None,
            history=history,
            time=self._journal.now(),
            cross_file=cross_file,
            exhaustive=exhaustive,
            _verdicts=self.feedback.verdicts,
            _unopened=frozenset(unopened),
            _analysis=self._analysis,
            _completion=self._terms() if self._terms else None,
        )

    def reconsider(self) -> None:
        self._revision += 1
        self._cache.clear()
        self._start_over("the filters changed")

    def close(self) -> None:
        self._chain.dispose()
        self._cache.clear()
        self._questions.stop()
        self._audience.dismiss()

    def _take_in(self, event: Event) -> None:
        match event:
            case Change():
                self._revision += 1
                self._restart()
                is_accept = self.feedback.take_in(event) == "accepted"
                self._cache.take_in(event, is_accept=is_accept)
                if is_accept:
                    self._hurry()
                if is_accept and not self._terms:  # A completion is what the user meant to type.
                    self._workspace.mark_accepted(event.uri)
                self._start_over("the user typed on")
            case Selection():
                asked = self._question
                if not asked or asked != self._current_question(asked.cross_file):
                    self._start_over("the cursor moved")
            case Closed():
                self._revision += 1
                self._cache.clear()
                self.feedback.hide()
                self._start_over("a document closed")
            case Opened():
                self._revision += 1
                if not self._audience.is_asking:
                    self._start_over("a document opened")

    def _after_reject(self, _: Activity) -> None:
        self._revision += 1
        self._restart()

    def _restart(self) -> None:
        self.pace.restart()
        self._pause.restart()

    def _hurry(self) -> None:
        self.pace.hurry()
        self._pause.hurry()

    def _start_over(self, reason: str) -> None:
        self._supersede(reason)
        if self._audience.is_listening and not self._audience.is_asking:
            self._pose(self._current_question())

    def _supersede(self, reason: str) -> None:
        self._pose(None)
        if self._audience.is_asking:
            self._journal.note("silent", reason=reason)
            self._audience.give(lambda: None)

    def _abandon(self) -> None:
        self._pose(None)
        self._cache.cancel()

    def _pose(self, question: Question | None) -> None:
        if question or self._question:
            self._question = question
            if question:
                self._journal.note("asked")
            self._questions.tell(question)

    def _deliver(self, answer: Answer) -> None:
        found = answer.found
        if isinstance(found, str):
            self.feedback.hide()
            self._journal.note("silent", reason=found)
            self._audience.give(lambda: None)
        else:
            self.feedback.show(found, self.pace.changed_at)
            self._audience.give(lambda: found if self.is_current(found) else None)

    def _current_question(self, cross_file: bool = True) -> Question:
        active = self._workspace.active
        selection = self._workspace.documents[active].selection if active else None
        return Question(self._revision, active, selection, cross_file)


def _as_silence(error: Exception, _: object) -> Observable[Suggestion | str]:
    _log.error("a request failed", exc_info=error)
    return just(f"failed: {error!r}")
