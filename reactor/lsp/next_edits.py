"""Turns an editor's requests into asks, and its commands into feedback."""

import itertools
import logging
from collections.abc import Callable

from reactivex.disposable import SingleAssignmentDisposable

from reactor.jsonrpc import Id, Message, Response
from reactor.lsp import protocol
from reactor.lsp.documents import Documents
from reactor.nes import Suggestion
from reactor.session import Session

_log = logging.getLogger("reactor")

_OFFERS_KEPT = 64


def no_edits(request: Id) -> Response:
    """What stands in for null and for errors, which some editors' plug-ins cannot take."""
    return Response(request, {"edits": []})


class NextEdits:
    def __init__(
        self, session: Session, documents: Documents, send: Callable[[Message], None]
    ) -> None:
        self.cross_file = False
        self._session = session
        self._documents = documents
        self._send = send
        self._pending: dict[Id, SingleAssignmentDisposable] = {}
        self._offers: dict[str, Suggestion] = {}
        self._offer_ids = map(str, itertools.count(1))

    def ask(self, request: Id, params: protocol.Ask) -> None:
        """Start on a request, which gets exactly one answer, now or later."""
        self._answer(request)  # An editor may use an id again before we have answered it.
        document = self._documents.select(params.text_document.uri, params.position)
        if document is None:
            self._send(no_edits(request))
            return
        trigger = params.context and params.context.trigger_kind
        answers = self._session.ask(
            document, explicit=trigger == protocol.EXPLICIT_TRIGGER, cross_file=self.cross_file
        )

        def fail(error: Exception) -> None:
            _log.error("a request for a next edit failed", exc_info=error)
            self._answer(request)

        subscription = self._pending[request] = SingleAssignmentDisposable()
        subscription.disposable = answers.map(self._offer).subscribe(
            lambda edit: self._answer(request, edit), fail, lambda: self._answer(request)
        )

    def cancel(self, params: protocol.Cancel) -> None:
        self._answer(params.id)

    def cancel_all(self) -> None:
        for request in list(self._pending):
            self._answer(request)

    def execute(self, params: protocol.Command) -> None:
        if params.command not in (protocol.ACCEPT, protocol.REJECT):
            _log.warning("ignored the unknown command %r", params.command)
        elif params.arguments and (suggestion := self._offers.pop(str(params.arguments[0]), None)):
            if params.command == protocol.ACCEPT:
                self._session.accept(suggestion, apply=False)
            else:
                self._session.reject(suggestion)

    def _answer(self, request: Id, edit: protocol.InlineEdit | None = None) -> None:
        if (subscription := self._pending.pop(request, None)) is None:
            return
        self._send(no_edits(request) if edit is None else Response(request, {"edits": [edit]}))
        subscription.dispose()

    def _offer(self, suggestion: Suggestion | None) -> protocol.InlineEdit | None:
        if suggestion is None:
            return None
        offer = next(self._offer_ids)
        self._offers[offer] = suggestion
        if len(self._offers) > _OFFERS_KEPT:
            del self._offers[next(iter(self._offers))]
        command = protocol.Command(protocol.ACCEPT, [offer], suggestion.explanation or "Accept")
        return self._documents.inline_edit(suggestion.uri, suggestion.edit, command)
