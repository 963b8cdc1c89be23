"""The history chain: from the keystrokes in every tab to the last edits that were meant."""

from collections.abc import Callable
from operator import attrgetter
from typing import cast

from msgspec.structs import replace
from reactivex import Observable, abc

from reactor.streams import merge_recent
from reactor.workspace.document import LONGEST_TEXT, Tab, now_and_then
from reactor.workspace.events import Accepted, Change
from reactor.workspace.meant_edit import MeantEdit
from reactor.workspace.settling import Settling


def recent_edits(
    tabs: Observable[Tab], recalled: Observable[MeantEdit], size: int
) -> Observable[tuple[MeantEdit, ...]]:
    def meant_in(tab: Tab) -> Observable[MeantEdit]:
        return (
            cast(Observable[Change | Accepted], tab.mailbox)
            .filter(lambda event: isinstance(event, Change | Accepted))
            .map(_unless_oversized)
            .scan(Settling.after, tab.state())
            .do_action(tab.keep)
            .pipe(_revisions)
        )

    return (
        tabs.filter(lambda tab: not tab.is_secret)
        .map(meant_in)
        .pipe(
            _beginning_with(recalled),
            merge_recent(
                size,
                key=attrgetter("id"),
                retracts=lambda meant: meant.status == "void",
                expendable=lambda meant: meant.status == "accepted",
            ),
        )
    )


Sources = Observable[Observable[MeantEdit]]


def _beginning_with(first: Observable[MeantEdit]) -> Callable[[Sources], Sources]:
    return lambda later: now_and_then(lambda: first, later)


def _unless_oversized(event: Change | Accepted) -> Change | Accepted:
    is_oversized = isinstance(event, Change) and len(event.after) > LONGEST_TEXT
    return replace(event, origin="tool") if is_oversized else event


def _revisions(states: Observable[Settling]) -> Observable[MeantEdit]:
    """As `flat_map` would, but at once on any scheduler, and with no subscription for each key."""

    def subscribe(observer: abc.ObserverBase[MeantEdit], _: object = None) -> abc.DisposableBase:
        def pass_on(state: Settling) -> None:
            for meant in state.revisions:
                observer.on_next(meant)

        return states.subscribe(pass_on, observer.on_error, observer.on_completed)

    return Observable(subscribe)
