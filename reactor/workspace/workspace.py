"""The open documents, and the history chain."""

from collections.abc import Iterable, Mapping
from operator import attrgetter
from types import MappingProxyType
from typing import cast

from reactivex import Observable, abc

from reactor.runtime import Actor
from reactor.streams import merge_recent, seconds_now
from reactor.syntax import language_of
from reactor.text import Text
from reactor.workspace.document import Document, Snapshot
from reactor.workspace.events import Accepted, Change, Closed, Event, Opened, Selection
from reactor.workspace.history import History
from reactor.workspace.meant_edit import MeantEdit
from reactor.workspace.secrets import secret_test

LONGEST_TEXT = 2_000_000


class Workspace:
    """Secret files, and texts longer than `LONGEST_TEXT`, are kept in step and nothing more."""

    def __init__(
        self,
        scheduler: abc.SchedulerBase,
        *,
        document_history: int = 100,
        workspace_history: int = 20,
        secrets: Iterable[str] = (),
    ) -> None:
        self.events = Actor[Event]()
        """The events of all documents, each after the histories have taken it in."""
        self.history: tuple[MeantEdit, ...] = ()
        """The last edits in all documents, oldest first."""
        self.active: str | None = None
        self.serial = 0
        """The number of changes so far."""
        self.is_secret = secret_test(secrets)
        self._scheduler = scheduler
        self._document_history = document_history
        self._documents: dict[str, Document] = {}
        self._mailboxes: dict[str, Actor[Event]] = {}
        self._secret_uris: set[str] = set()
        self._tabs = Actor[Observable[MeantEdit]]()
        self._tabs.pipe(
            merge_recent(
                workspace_history,
                key=attrgetter("id"),
                retracts=lambda meant: meant.status == "void",
                expendable=lambda meant: meant.status == "accepted",
            )
        ).subscribe(self._keep)

    @property
    def documents(self) -> Mapping[str, Document]:
        return MappingProxyType(self._documents)

    def open(self, uri: str, text: str, language: str | None = None) -> Document:
        """Open a document, in place of any that has this URI."""
        if not isinstance(text, str):
            raise TypeError(f"the text of {uri} must be a str, not {type(text).__name__}")
        if uri in self._documents:
            self._documents[uri].close()
        if self.is_secret(uri):
            self._secret_uris.add(uri)
        mailbox, empty = Actor[Event](), History(Text(text), self._document_history)
        histories = (
            cast(Observable[Change | Accepted], mailbox.filter(self._is_learned_from))
            .scan(History.settle, empty)
            .share()
        )
        document = Document(uri, language_of(uri, language), empty, histories, mailbox, self._stamp)
        self._documents[uri], self._mailboxes[uri] = document, mailbox
        self._tabs.tell(_revisions(histories))
        mailbox.subscribe(self._pass_on)
        self.events.tell(Opened(uri))
        return document

    def mark_accepted(self, uri: str) -> None:
        """Note that a document's last change was a suggestion, and so no new idea of the user's."""
        if mailbox := self._mailboxes.get(uri):
            mailbox.tell(Accepted(uri))

    def snapshots(self) -> dict[str, Snapshot]:
        return {
            uri: document.snapshot()
            for uri, document in self._documents.items()
            if uri not in self._secret_uris and len(document.text) <= LONGEST_TEXT
        }

    def close(self) -> None:
        self.events.stop()
        for document in list(self._documents.values()):
            document.close()
        self._tabs.stop()

    def _is_learned_from(self, event: Event) -> bool:
        return isinstance(event, Change | Accepted) and event.uri not in self._secret_uris

    def _stamp(self) -> tuple[float, int]:
        self.serial += 1
        return seconds_now(self._scheduler), self.serial

    def _keep(self, history: tuple[MeantEdit, ...]) -> None:
        self.history = history

    def _pass_on(self, event: Event) -> None:
        if isinstance(event, Change | Selection):
            self.active = event.uri
        elif isinstance(event, Closed):
            del self._documents[event.uri], self._mailboxes[event.uri]
            self._secret_uris.discard(event.uri)
            self.active = None if self.active == event.uri else self.active
        self.events.tell(event)


def _revisions(histories: Observable[History]) -> Observable[MeantEdit]:
    """As `flat_map` would, but at once on any scheduler, and with no subscription for each key."""

    def subscribe(observer: abc.ObserverBase[MeantEdit], _: object = None) -> abc.DisposableBase:
        def pass_on(history: History) -> None:
            for meant in history.revisions:
                observer.on_next(meant)

        return histories.subscribe(pass_on, observer.on_error, observer.on_completed)

    return Observable(subscribe)
