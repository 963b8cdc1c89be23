"""Puts a workspace, the suggestion pipeline and the providers together."""

from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager, closing

from msgspec.structs import replace
from reactivex import Observable, abc, defer, just

from reactor.nes import Provider, Suggestion
from reactor.nes.feedback import Feedback
from reactor.nes.pipeline import Pipeline
from reactor.nes.provider import Suggest, as_provider
from reactor.nes.search import Operator, Search
from reactor.providers import PREDICTOR
from reactor.runtime import Stream, open_scheduler
from reactor.settings import Settings
from reactor.streams import Delayer
from reactor.text import diff, rebase
from reactor.workspace import Document, MeantEdit, Workspace

_DEFAULTS = Settings()


class Session:
    """Next-edit suggestions for one user. `open_session` makes one that runs in real time.

    Args:
        scheduler: The source of all time. With a virtual one, the session runs in virtual time.
        providers: They race for each request. By default, the built-in predictor alone.
        operator: Applied to each provider's suggestions for each request, after the filters.
        settings: Delays, sizes and thresholds.
    """

    def __init__(
        self,
        scheduler: abc.SchedulerBase,
        *,
        providers: Iterable[Provider | Suggest] = (PREDICTOR,),
        operator: Operator | None = None,
        settings: Settings = _DEFAULTS,
    ) -> None:
        self._scheduler = scheduler
        self._workspace = Workspace(
            scheduler,
            document_history=settings.document_history,
            workspace_history=settings.workspace_history,
            secrets=settings.secrets,
        )
        self._feedback = Feedback(self._workspace, scheduler)
        racers = [as_provider(provider) for provider in providers]
        search = Search(
            racers, self._feedback, operator, settings.min_confidence, settings.deadline
        )
        delayer = Delayer(scheduler, settings.delay)
        self._pipeline = Pipeline(self._workspace, search, self._feedback, delayer, scheduler)
        self._closed = False

    @property
    def documents(self) -> Mapping[str, Document]:
        """The open documents, by URI."""
        return self._workspace.documents

    @property
    def history(self) -> tuple[MeantEdit, ...]:
        """The last edits in all documents, oldest first."""
        return self._workspace.history

    @property
    def suggestions(self) -> Stream[Suggestion]:
        """Each suggestion, when it is time to show it. The next change outdates it."""
        return Stream(self._pipeline.suggestions(), self._scheduler, buffer=1)

    def open(self, uri: str, text: str, language: str | None = None) -> Document:
        """Open a document. `language` is an LSP language id; by default the URI decides."""
        if self._closed:
            raise ValueError("the session is closed")
        return self._workspace.open(uri, text, language)

    def ask(
        self, document: Document | None = None, *, explicit: bool = True, cross_file: bool = True
    ) -> Stream[Suggestion | None]:
        """Await or subscribe to get one answer: None if there is none, or the user has gone on.

        Args:
            document: Where the user is. By default, where the last change or selection was.
            explicit: Whether the user asked. If not, the answer waits for the usual delay.
            cross_file: Whether the suggestion may be in another document.
        """

        def start(_: object) -> Observable[Suggestion | None]:
            if self._closed or (document and self.documents.get(document.uri) is not document):
                return Observable(_answer_nothing)
            if document and document.uri != self._workspace.active:
                document.select(document.selection.start, document.selection.end)
            return self._pipeline.ask(explicit=explicit, cross_file=cross_file)

        return Stream(defer(start), self._scheduler)

    def ask_all(self) -> Stream[tuple[Suggestion, ...]]:
        """Await or subscribe to get every edit that follows, best first. No two overlap."""
        everything = defer(lambda _: self._pipeline.ask_all())
        return Stream(everything.to_list().map(_without_overlaps), self._scheduler)

    def accept(self, suggestion: Suggestion, *, apply: bool = True) -> bool:
        """Make the edit, or what is left of it, and count it once. False if it no longer fits.

        Pass `apply=False` if the host makes the edit and reports it as any other change.
        """
        if apply:
            if not (document := self.documents.get(suggestion.uri)):
                return False
            base, text = suggestion.base.value, document.text
            rest = rebase(suggestion.edit, diff(base, text.value), base)
            if rest is None:
                return False
            if rest:
                self._feedback.expect(replace(suggestion, edit=rest, base=text))
                document.apply(rest)
        self._feedback.accept(suggestion)
        return True

    def reject(self, suggestion: Suggestion) -> None:
        """The edit will not be suggested again, and the delay grows."""
        self._feedback.reject(suggestion)

    def close(self) -> None:
        """Cancel all work, answer pending asks with None, and complete every observable."""
        self._closed = True
        self._pipeline.close()
        self._workspace.close()


@asynccontextmanager
async def open_session(
    *,
    providers: Iterable[Provider | Suggest] = (PREDICTOR,),
    operator: Operator | None = None,
    settings: Settings = _DEFAULTS,
) -> AsyncIterator[Session]:
    """Run a `Session` on asyncio or trio until the block is left."""
    async with open_scheduler() as scheduler:
        session = Session(scheduler, providers=providers, operator=operator, settings=settings)
        with closing(session):
            yield session


def _answer_nothing(
    asker: abc.ObserverBase[Suggestion | None], _: object = None
) -> abc.DisposableBase:
    return just(None).subscribe(asker)


def _without_overlaps(suggestions: Iterable[Suggestion]) -> tuple[Suggestion, ...]:
    kept = []
    taken = defaultdict[str, set[int]](set)
    for suggestion in suggestions:
        parts = suggestion.edit.replacements
        offsets = {at for part in parts for at in range(part.start, max(part.end, part.start + 1))}
        if offsets.isdisjoint(taken[suggestion.uri]):
            taken[suggestion.uri] |= offsets
            kept.append(suggestion)
    return tuple(kept)
