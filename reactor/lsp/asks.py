"""Turns an editor's requests into asks."""

import logging
from collections.abc import Callable

from reactivex.disposable import SingleAssignmentDisposable

from reactor.jsonrpc import Id, Message, Response
from reactor.lsp import protocol
from reactor.lsp.controls import Controls
from reactor.lsp.documents import Documents
from reactor.lsp.offers import Offers
from reactor.nes import Suggestion
from reactor.session import Session, backstage

_log = logging.getLogger("reactor")

_LIST_IN_ANSWER = {protocol.INLINE_EDIT: "edits", protocol.INLINE_COMPLETION: "items"}


def answer_to(request: Id, method: str, *offers: object) -> Response:
    """An empty list stands in for null and for errors, which some editors' plug-ins cannot take."""
    return Response(request, {_LIST_IN_ANSWER[method]: offers})


class Asks:
    def __init__(
        self,
        session: Session,
        documents: Documents,
        offers: Offers,
        controls: Controls,
        send: Callable[[Message], None],
    ) -> None:
        self.cross_file = False
        self.methods = {protocol.INLINE_EDIT}
        if backstage(session).lanes.completions:
            self.methods.add(protocol.INLINE_COMPLETION)
        self._session = session
        self._documents = documents
        self._send = send
        self._pending: dict[Id, tuple[str, SingleAssignmentDisposable]] = {}
        self._offers, self._controls = offers, controls

    def ask(self, request: Id, method: str, params: protocol.Ask) -> None:
        """Start on a request, which gets exactly one answer, now or later."""
        self._answer(request)  # An editor may use an id again before we have answered it.
        document = self._documents.select(params.text_document.uri, params.position)
        explicit = (params.context and params.context.trigger_kind) == protocol.EXPLICIT_TRIGGER
        if document is None or not self._controls.may_ask(document.uri, explicit=explicit):
            self._send(answer_to(request, method))
            return
        if method == protocol.INLINE_COMPLETION:
            answers = self._session.complete(document, explicit=explicit)
        else:
            answers = self._session.ask(document, explicit=explicit, cross_file=self.cross_file)

        def fail(error: Exception) -> None:
            _log.error("%s failed", method, exc_info=error)
            self._answer(request)

        subscription = SingleAssignmentDisposable()
        self._pending[request] = method, subscription
        subscription.disposable = answers.map(lambda it: self._offer(method, it)).subscribe(
            lambda offers: self._answer(request, *offers), fail, lambda: self._answer(request)
        )

    def cancel(self, params: protocol.Cancel) -> None:
        self._answer(params.id)

    def cancel_all(self) -> None:
        for request in list(self._pending):
            self._answer(request)

    def _answer(self, request: Id, *offers: object) -> None:
        if request in self._pending:
            method, subscription = self._pending.pop(request)
            self._send(answer_to(request, method, *offers))
            subscription.dispose()

    def _offer(self, method: str, suggestion: Suggestion | None) -> list[object]:
        self._offers.withdraw(method)
        if not (suggestion and self._controls.may_show(suggestion)):
            return []
        if not (command := self._offers.make(method, suggestion)):
            return []
        edit = self._documents.inline_edit(suggestion.uri, suggestion.edit, command)
        if method == protocol.INLINE_COMPLETION:
            is_on_one_line = edit.range.start.line == edit.range.end.line  # LSP allows no other.
            item = protocol.InlineCompletion(edit.text, edit.range, command)
            return [item] if is_on_one_line else []
        return [edit]
