"""The open documents, and the history chain."""

from collections.abc import Iterable, Mapping
from functools import partial
from operator import attrgetter
from types import MappingProxyType
from typing import NamedTuple, cast

from msgspec.structs import replace
from reactivex import Observable, abc

from reactor.runtime.actor import Actor
from reactor.streams import merge_recent
from reactor.syntax import language_of
from reactor.text import Text
from reactor.workspace.document import Document
from reactor.workspace.events import Accepted, Change, Closed, Event, Opened, Selection
from reactor.workspace.history import History
from reactor.workspace.meant_edit import MeantEdit
from reactor.workspace.secrets import secret_test
from reactor.workspace.snapshot import Snapshot
from reactor.workspace.unopened import Unopened

LONGEST_TEXT = 2_000_000


class _Tab(NamedTuple):
    document: Document
    mailbox: Actor[Event]
    is_secret: bool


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
        self.unopened: Unopened | None = None
        """A host that can show edits in files that are not open lends them here."""
        self._scheduler = scheduler
        self._document_history = document_history
        self._documents: dict[str, Document] = {}
        self._tabs: dict[str, _Tab] = {}
        self._edits = Actor[Observable[MeantEdit]]()
        self._edits.pipe(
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
        if not isinstance(uri, str):
            raise TypeError(f"uri must be a str, such as path.as_uri(), not {type(uri).__name__}")
        if not isinstance(text, str):
            raise TypeError(f"the text of {uri} must be a str, not {type(text).__name__}")
        if uri in self._documents:
            self._documents[uri].close()
        mailbox, empty = Actor[Event](), History(Text(text), self._document_history)
        is_secret = self.is_secret(uri)
        histories = (
            cast(Observable[Change | Accepted], mailbox)
            .filter(lambda event: isinstance(event, Change | Accepted) and not is_secret)
            .map(_unless_oversized)
            .scan(History.settle, empty)
            .share()
        )
        language = language_of(uri, language)
        document = Document(
            uri, language, empty, histories, mailbox, self._scheduler, self._count_change
        )
        tab = self._tabs[uri] = _Tab(document, mailbox, is_secret)
        self._documents[uri] = document
        self._edits.tell(_revisions(histories))
        mailbox.subscribe(partial(self._pass_on, tab))
        self.events.tell(Opened(uri, language, text))
        return document

    def recall(self, edits: Iterable[MeantEdit]) -> None:
        """Begin the history with edits from an earlier run."""
        self._edits.tell(recalled := Actor[MeantEdit]())
        for meant in edits:
            if not self.is_secret(meant.uri):
                recalled.tell(meant)
        recalled.stop()

    def mark_accepted(self, uri: str) -> None:
        """Note that a document's last change was a suggestion, and so no new idea of the user's."""
        if tab := self._tabs.get(uri):
            tab.mailbox.tell(Accepted(uri))

    def snapshots(self) -> dict[str, Snapshot]:
        return {
            uri: tab.document.snapshot()
            for uri, tab in self._tabs.items()
            if not tab.is_secret and len(tab.document.text) <= LONGEST_TEXT
        }

    def text_of(self, uri: str) -> Text | None:
        """That of an open document, or of an unopened file that is still as it was read."""
        source = self._documents.get(uri) or (self.unopened and self.unopened.current(uri))
        return source.text if source else None

    def close(self) -> None:
        self.events.stop()
        for document in list(self._documents.values()):
            document.close()
        self._edits.stop()

    def _count_change(self) -> int:
        self.serial += 1
        return self.serial

    def _keep(self, history: tuple[MeantEdit, ...]) -> None:
        self.history = history

    def _pass_on(self, tab: _Tab, event: Event) -> None:
        is_open = self._tabs.get(event.uri) is tab  # an observer may have opened it anew
        if isinstance(event, Closed) and is_open:
            del self._documents[event.uri], self._tabs[event.uri]
            self.active = None if self.active == event.uri else self.active
        elif isinstance(event, Selection) or (isinstance(event, Change) and event.origin != "tool"):
            self.active = event.uri
        if is_open or isinstance(event, Closed):
            self.events.tell(event)


def _unless_oversized(event: Change | Accepted) -> Change | Accepted:
    is_oversized = isinstance(event, Change) and len(event.after) > LONGEST_TEXT
    return replace(event, origin="tool") if is_oversized else event


def _revisions(histories: Observable[History]) -> Observable[MeantEdit]:
    """As `flat_map` would, but at once on any scheduler, and with no subscription for each key."""

    def subscribe(observer: abc.ObserverBase[MeantEdit], _: object = None) -> abc.DisposableBase:
        def pass_on(history: History) -> None:
            for meant in history.revisions:
                observer.on_next(meant)

        return histories.subscribe(pass_on, observer.on_error, observer.on_completed)

    return Observable(subscribe)
