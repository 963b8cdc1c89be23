"""What becomes of suggestions: told by the host, or inferred from the changes that follow."""

from collections import deque
from typing import Literal

from msgspec import Struct
from reactivex.abc import SchedulerBase

from reactor.nes.rejections import Rejections
from reactor.nes.request import Verdict
from reactor.nes.suggestion import Suggestion
from reactor.runtime import Actor
from reactor.streams import seconds_now
from reactor.text import Edit, diff, rebase
from reactor.workspace import Change, Workspace

READING_TIME = 1.5
_REMEMBERED = 200
_UNDOABLE = 10
_MOST_PLACES_TYPED = 8


class Outcome(Struct, frozen=True):
    suggestion: Suggestion
    kind: Literal["shown", "accepted", "rejected", "ignored"]


class _Offer(Struct):
    """The last suggestion, and what was typed in its document since. Typing hides it."""

    suggestion: Suggestion
    serial: int
    on_screen_since: float | None = None
    typed: Edit = Edit()


class Feedback:
    def __init__(self, workspace: Workspace, scheduler: SchedulerBase) -> None:
        self.outcomes = Actor[Outcome]()
        self._workspace, self._scheduler = workspace, scheduler
        self._offer: _Offer | None = None
        self._verdicts = deque[Verdict](maxlen=_REMEMBERED)
        self._decided = deque[int](maxlen=_REMEMBERED)
        self._undoable = deque[Suggestion](maxlen=_UNDOABLE)
        self._rejections = Rejections()

    @property
    def verdicts(self) -> tuple[Verdict, ...]:
        return tuple(self._verdicts)

    def objection_to(self, suggestion: Suggestion) -> str | None:
        return self._rejections.objection_to(suggestion)

    def show(self, suggestion: Suggestion) -> None:
        last = self._offer
        offer = self.expect(suggestion)
        if offer.on_screen_since is None:
            offer.on_screen_since = seconds_now(self._scheduler)
        if offer is not last:
            self.outcomes.tell(Outcome(suggestion, "shown"))

    def expect(self, suggestion: Suggestion) -> _Offer:
        """Watch the coming changes for this suggestion."""
        last = self._offer
        if last and last.suggestion.id == suggestion.id:
            if last.typed and not _is_begun(last):
                last.suggestion, last.typed = suggestion, Edit()
            return last
        offer = self._offer = _Offer(suggestion, self._workspace.serial)
        if last and last.suggestion.id not in self._decided:
            self.outcomes.tell(Outcome(last.suggestion, "ignored"))
        return offer

    def accept(self, suggestion: Suggestion) -> None:
        if suggestion.id not in self._decided:
            self._undoable.append(suggestion)
            self._decide(suggestion, "accepted")

    def reject(self, suggestion: Suggestion) -> None:
        if suggestion.id not in self._decided:
            self._reject(suggestion, self._workspace.serial, for_good=True)

    def completes_offer(self, change: Change) -> bool:
        """Take in a change, and tell whether it finishes making the suggestion on offer."""
        self._rejections.follow(change)
        for accepted in self._undoable:
            if accepted.uri == change.uri and accepted.base == change.after:
                self._undoable.remove(accepted)
                self._reject(accepted, change.serial, for_good=True)
                break
        if not (offer := self._offer):
            return False
        suggestion, since = offer.suggestion, offer.on_screen_since
        offer.on_screen_since = None
        if change.uri == suggestion.uri:
            offer.typed = offer.typed.then(change.edit)
            if _is_made(suggestion, change):
                self._offer = None
                self.accept(suggestion)
                return True
            if _is_begun(offer):
                return False
            if len(offer.typed.replacements) > _MOST_PLACES_TYPED:
                self._offer = None
        was_read = since is not None and change.time - since >= READING_TIME
        if was_read and suggestion.id not in self._decided:
            self._reject(suggestion, offer.serial, for_good=False)
        return False

    def _reject(self, suggestion: Suggestion, serial: int, *, for_good: bool) -> None:
        document = self._workspace.documents.get(suggestion.uri)
        since = diff(suggestion.base.value, document.text.value) if document else Edit()
        self._rejections.add(suggestion, since, serial, for_good=for_good)
        if self._offer and self._offer.suggestion.id == suggestion.id:
            self._offer = None
        self._decide(suggestion, "rejected")

    def _decide(self, suggestion: Suggestion, kind: Literal["accepted", "rejected"]) -> None:
        self._decided.append(suggestion.id)
        self._verdicts.append(Verdict(suggestion.rule, kind == "accepted", self._workspace.serial))
        self.outcomes.tell(Outcome(suggestion, kind))


def _is_made(suggestion: Suggestion, change: Change) -> bool:
    base, edit = suggestion.base.value, suggestion.edit
    return len(base) + edit.growth == len(change.after) and edit.apply(base) == change.after.value


def _is_begun(offer: _Offer) -> bool:
    edit, typed = offer.suggestion.edit, offer.typed
    within = edit.start <= typed.start and typed.end <= edit.end
    return within and rebase(edit, typed, offer.suggestion.base.value) is not None
