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
_LIST_IN_ANSWER = {protocol.INLINE_EDIT: "edits", protocol.INLINE_COMPLETION: "items"}


def answer_to(request: Id, method: str, *offers: object) -> Response:
    """An empty list stands in for null and for errors, which some editors' plug-ins cannot take."""
    return Response(request, {_LIST_IN_ANSWER[method]: offers})


class Asks:
    def __init__(
        self, session: Session, documents: Documents, send: Callable[[Message], None]
    ) -> None:
        self.cross_file = False
        self.methods = {protocol.INLINE_EDIT}
        if session.can_complete:
            self.methods.add(protocol.INLINE_COMPLETION)
        self._session = session
        self._documents = documents
        self._send = send
        self._pending: dict[Id, tuple[str, SingleAssignmentDisposable]] = {}
        self._last_given: dict[str, Suggestion] = {}
        self._offers: dict[str, Suggestion] = {}
        self._offer_ids = map(str, itertools.count(1))

    def ask(self, request: Id, method: str, params: protocol.Ask) -> None:
        """Start on a request, which gets exactly one answer, now or later."""
        self._answer(request)  # An editor may use an id again before we have answered it.
        document = self._documents.select(params.text_document.uri, params.position)
        if document is None:
            self._send(answer_to(request, method))
            return
        explicit = (params.context and params.context.trigger_kind) == protocol.EXPLICIT_TRIGGER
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

    def execute(self, params: protocol.Command) -> None:
        if params.command not in (protocol.ACCEPT, protocol.REJECT):
            _log.warning("ignored the unknown command %r", params.command)
        elif params.arguments and (suggestion := self._offers.pop(str(params.arguments[0]), None)):
            if params.command == protocol.ACCEPT:
                self._session.accept(suggestion, apply=False)
            else:
                self._session.reject(suggestion)

    def _answer(self, request: Id, *offers: object) -> None:
        if request in self._pending:
            method, subscription = self._pending.pop(request)
            self._send(answer_to(request, method, *offers))
            subscription.dispose()

    def _offer(self, method: str, suggestion: Suggestion | None) -> list[object]:
        self._last_given.pop(method, None)
        if not suggestion or any(_repeat(suggestion, it) for it in self._last_given.values()):
            return []
        offer = next(self._offer_ids)
        self._offers[offer] = self._last_given[method] = suggestion
        if len(self._offers) > _OFFERS_KEPT:
            del self._offers[next(iter(self._offers))]
        command = protocol.Command(protocol.ACCEPT, [offer], suggestion.explanation or "Accept")
        edit = self._documents.inline_edit(suggestion.uri, suggestion.edit, command)
        if method == protocol.INLINE_COMPLETION:
            return [protocol.InlineCompletion(edit.text, edit.range, command)]
        return [edit]


def _repeat(one: Suggestion, other: Suggestion) -> bool:
    """Whether the two write the same in one place, or one the start of what the other writes."""
    if one.uri != other.uri or one.base is not other.base:
        return False
    base = one.base.value
    start = min(one.edit.start, other.edit.start)
    written = (it.edit.apply(base)[start : it.edit.end + it.edit.growth] for it in (one, other))
    shorter, longer = sorted(written, key=len)
    meet = max(one.edit.start, other.edit.start) <= min(one.edit.end, other.edit.end)
    return meet and longer.startswith(shorter)
