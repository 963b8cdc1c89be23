"""The suggestion chain: from changes, selections and asks to one answer at the right time."""

import math

from reactivex import Observable, abc
from reactivex.disposable import Disposable

from reactor.nes.cache import Cache
from reactor.nes.feedback import Feedback, Outcome
from reactor.nes.question import Answer, Question
from reactor.nes.request import Request
from reactor.nes.search import Search
from reactor.nes.suggestion import Suggestion
from reactor.runtime import Actor
from reactor.streams import Delayer, adaptive_debounce, seconds_now
from reactor.workspace import Change, Selection, Workspace
from reactor.workspace.events import Accepted, Closed, Event, Opened

Asker = abc.ObserverBase[Suggestion | None]


class Pipeline:
    """It works only while someone is asking or listening, so a key alone costs little."""

    def __init__(
        self,
        workspace: Workspace,
        search: Search,
        feedback: Feedback,
        delayer: Delayer,
        scheduler: abc.SchedulerBase,
    ) -> None:
        self._workspace, self._search, self._feedback = workspace, search, feedback
        self._delayer, self._scheduler = delayer, scheduler
        self._cache = Cache(search, feedback, scheduler)
        self._questions = Actor[Question]()
        self._shown = Actor[Suggestion]()
        self._askers: list[Asker] = []
        self._question: Question | None = None
        self._revision = 0
        self._changed_at = -math.inf
        self._hurried_serial = -1

        workspace.events.subscribe(self._take_in)
        feedback.outcomes.subscribe(self._learn)
        self._chain = (
            self._questions.switch_map(self._answer)
            .pipe(adaptive_debounce(self._time_to_wait))
            .filter(lambda answer: answer.question is self._question)
            .subscribe(self._deliver, scheduler=scheduler)
        )

    def _answer(self, question: Question) -> Observable[Answer]:
        request = self._request(cross_file=question.cross_file)
        return (
            self._cache.suggestions(question, request, self._time_to_wait())
            .take(1)
            .map(lambda suggestion: Answer(question, suggestion))
            .default_if_empty(Answer(question, None))
        )

    def _time_to_wait(self) -> float:
        """It counts from the last change, so that an editor's own debounce is not added."""
        if self._hurried_serial == self._workspace.serial:
            return 0.0
        return max(0.0, self._changed_at + self._delayer() - seconds_now(self._scheduler))

    def ask(self, *, explicit: bool, cross_file: bool) -> Observable[Suggestion | None]:
        def subscribe(asker: Asker, _: object = None) -> abc.DisposableBase:
            question = self._current_question(cross_file)
            if question != self._question:
                self._answer_askers(None)
            if explicit:
                self._hurried_serial = self._workspace.serial
            self._askers.append(asker)
            self._pose(question)
            return Disposable(lambda: self._forget(asker))

        return Observable(subscribe)

    def ask_all(self) -> Observable[Suggestion]:
        return self._search.race(self._request(exhaustive=True), wait=0.0)

    def suggestions(self) -> Observable[Suggestion]:
        def subscribe(
            listener: abc.ObserverBase[Suggestion], _: object = None
        ) -> abc.DisposableBase:
            subscription = self._shown.subscribe(listener)
            if not self._askers:
                self._pose(self._current_question())
            return subscription

        # A cursor move finds the very same object in the cache.
        return Observable(subscribe).distinct_until_changed(comparer=lambda a, b: a is b)

    def close(self) -> None:
        self._chain.dispose()
        self._cache.clear()
        self._questions.stop()
        self._answer_askers(None)
        self._shown.stop()

    def _take_in(self, event: Event) -> None:
        if isinstance(event, Accepted):
            return
        if isinstance(event, Selection):
            asked = self._question
            if asked and asked == self._current_question(asked.cross_file):
                return
        else:
            self._revision += 1
        if isinstance(event, Change):
            self._changed_at = event.time
            self._cache.take_in(event)
            if self._feedback.completes_offer(event):
                self._hurried_serial = event.serial
                self._workspace.mark_accepted(event.uri)
        elif isinstance(event, Closed):
            self._cache.clear()
        elif isinstance(event, Opened) and self._askers:
            return
        self._start_over()

    def _learn(self, outcome: Outcome) -> None:
        if outcome.kind == "accepted":
            self._delayer.accept()
        elif outcome.kind == "rejected":
            self._delayer.reject()
            self._revision += 1
            self._changed_at = seconds_now(self._scheduler)
            self._hurried_serial = -1

    def _start_over(self) -> None:
        self._question = None
        self._answer_askers(None)
        if self._shown.has_subscribers and not self._askers:
            self._pose(self._current_question())

    def _pose(self, question: Question) -> None:
        self._question = question
        self._questions.tell(question)

    def _deliver(self, answer: Answer) -> None:
        if answer.suggestion and (self._askers or self._shown.has_subscribers):
            self._feedback.show(answer.suggestion)
        self._answer_askers(answer.suggestion)
        if answer.suggestion and answer.question is self._question:
            self._shown.tell(answer.suggestion)

    def _answer_askers(self, suggestion: Suggestion | None) -> None:
        askers, self._askers = self._askers, []
        for asker in askers:
            reply = Actor[Suggestion | None]()  # contains an asker that raises
            reply.subscribe(asker)
            reply.tell(suggestion)
            reply.stop()

    def _forget(self, asker: Asker) -> None:
        self._askers = [other for other in self._askers if other is not asker]

    def _current_question(self, cross_file: bool = True) -> Question:
        active = self._workspace.active
        selection = self._workspace.documents[active].selection if active else None
        return Question(self._revision, active, selection, cross_file)

    def _request(self, *, cross_file: bool = True, exhaustive: bool = False) -> Request:
        return Request(
            self._workspace.snapshots(),
            self._workspace.active,
            self._workspace.history,
            self._feedback.verdicts,
            seconds_now(self._scheduler),
            cross_file,
            exhaustive,
        )
