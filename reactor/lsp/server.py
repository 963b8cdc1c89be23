"""Routes an editor's messages. Bytes go in and bytes come out; the caller does the I/O."""

import logging
from collections.abc import Callable
from typing import Any

import msgspec

from reactor.jsonrpc import (
    ErrorCode,
    ErrorResponse,
    Failure,
    Malformed,
    Message,
    Notification,
    Parser,
    Request,
    Response,
    frame,
)
from reactor.lsp import protocol
from reactor.lsp.actions import Actions
from reactor.lsp.asks import Asks, answer_to
from reactor.lsp.controls import Controls
from reactor.lsp.documents import Documents
from reactor.lsp.files import WORKSPACE_CAPABILITY, Files
from reactor.lsp.hints import Hints
from reactor.lsp.offers import Offers
from reactor.session import Session
from reactor.settings import Settings

_log = logging.getLogger("reactor")

_COPILOT_ONLY = (protocol.INLINE_EDIT, "textDocument/didFocus")


class Server:
    """One editor's connection. No handler waits, so no message holds up the next.

    Attributes:
        exit_code: None until the editor says `exit`.
    """

    def __init__(
        self, session: Session, write: Callable[[bytes], None], controls: Controls | None = None
    ) -> None:
        self.exit_code: int | None = None
        self._write = write
        self._parser = Parser()
        self._is_shut_down = False
        files = self._files = Files(session, self._send, lambda: self._hints.is_wanted)
        documents = Documents(session, files)
        offers = Offers(session)
        controls = controls or Controls(Settings(min_confidence=0), session.scheduler)
        controls.documents = session.documents
        self._session, self._controls = session, controls
        asks = self._asks = Asks(session, documents, offers, controls, self._send)
        hints = self._hints = Hints(session, documents, offers, controls, self._send)
        actions = self._actions = Actions(session, documents, offers, hints, self._send)
        self._commands: dict[str, Callable[[protocol.Command], None]] = {
            protocol.ACCEPT: offers.accept,
            protocol.REJECT: actions.dismiss,
            protocol.APPLY_ALL: actions.apply_all,
            protocol.GO_TO: actions.go_to,
            protocol.SNOOZE: self._snooze,
        }
        self._routes: dict[str, tuple[type, Callable[[Any], object]]] = {
            "initialize": (protocol.Initialize, self._initialize),
            "shutdown": (object, lambda _: self.shut_down()),
            **files.routes,
            "$/cancelRequest": (protocol.Cancel, asks.cancel),
            "textDocument/didOpen": (protocol.DidOpen, documents.open),
            "textDocument/didChange": (protocol.DidChange, documents.change),
            "textDocument/didClose": (protocol.DidClose, documents.close),
            "textDocument/didFocus": (protocol.DidFocus, documents.focus),
            "workspace/executeCommand": (protocol.Command, self._execute),
            "workspace/didChangeConfiguration": (protocol.DidChangeConfiguration, self._configure),
        }

    def receive(self, data: bytes) -> None:
        """Handle every message that `data` completes."""
        for message in self._parser.feed(data):
            if self.exit_code is not None:
                return
            if isinstance(message, Request | Notification):
                self._handle(message)
            elif isinstance(message, Malformed):
                _log.warning("ignored a message: %s", message.error.message)
                self._send(ErrorResponse(message.id, message.error))
        self._hints.catch_up()

    def reload(self, read_settings: Callable[[], Settings]) -> None:
        """Take up the controls of settings that have changed."""
        self._control(lambda: self._controls.load(read_settings()))
        self._hints.catch_up()

    def shut_down(self) -> None:
        """Answer the requests that are still pending, and take no more."""
        self._is_shut_down = True
        self._asks.cancel_all()
        self._hints.stop()

    def _handle(self, message: Request | Notification) -> None:
        method = message.method
        if method in _COPILOT_ONLY:
            self._hints.stop()
        try:
            if method == "exit":
                self.exit_code = 0 if self._is_shut_down else 1
            elif self._is_shut_down:
                self._refuse(message, ErrorCode.INVALID_REQUEST, "the server has shut down")
            elif method in self._asks.methods and isinstance(message, Request):
                self._asks.ask(message.id, method, _params(message, protocol.Ask))
            elif method == protocol.CODE_ACTION and isinstance(message, Request):
                self._actions.ask(message.id, _params(message, protocol.CodeActions))
            elif method in self._routes:
                self._route(message)
            else:
                self._refuse(message, ErrorCode.METHOD_NOT_FOUND, f"unknown method {method!r}")
        except msgspec.ValidationError as error:
            _log.warning("ignored %s: %s", method, error)
            self._refuse(message, ErrorCode.INVALID_PARAMS, f"invalid params: {error}")
        except Exception as error:
            _log.exception("%s failed", method)
            self._refuse(message, ErrorCode.INTERNAL_ERROR, f"{method} failed: {error!r}")

    def _route(self, message: Request | Notification) -> None:
        kind, handler = self._routes[message.method]
        result = handler(params := _params(message, kind))
        if isinstance(params, protocol.DidOpen | protocol.DidChange):
            self._hints.outdate(params.text_document.uri)
        elif isinstance(params, protocol.DidClose):
            self._hints.outdate()
        if isinstance(message, Request):
            self._send(Response(message.id, result))

    def _initialize(self, params: protocol.Initialize) -> dict[str, object]:
        extras = params.capabilities and params.capabilities.experimental
        self._asks.cross_file = isinstance(extras, dict) and bool(extras.get("crossFileEdits"))
        client = self._actions.client = params.capabilities or protocol.ClientCapabilities()
        draws_edits = client.has("experimental", "inlineEdits")
        self._hints.is_wanted = client.has("text_document", "codeAction") and not draws_edits
        options = params.initialization_options
        values = options.get("reactor", options) if isinstance(options, dict) else None
        self._control(lambda: self._controls.configure(values))
        self._files.greet(params)
        capabilities: dict[str, object] = {
            "workspace": WORKSPACE_CAPABILITY,
            "positionEncoding": "utf-16",
            "textDocumentSync": {"openClose": True, "change": protocol.INCREMENTAL_SYNC},
            "executeCommandProvider": {"commands": list(self._commands)},
        }
        if self._hints.is_wanted:
            capabilities["codeActionProvider"] = {"codeActionKinds": [protocol.QUICK_FIX]}
        if protocol.INLINE_COMPLETION in self._asks.methods:
            capabilities["inlineCompletionProvider"] = True
        return {"serverInfo": {"name": "reactor"}, "capabilities": capabilities}

    def _execute(self, command: protocol.Command) -> None:
        if run := self._commands.get(command.command):
            run(command)
        else:
            _log.warning("ignored the unknown command %r", command.command)

    def _configure(self, params: protocol.DidChangeConfiguration) -> None:
        if isinstance(params.settings, dict) and (values := params.settings.get("reactor")):
            self._control(lambda: self._controls.configure(values))

    def _snooze(self, command: protocol.Command) -> None:
        self._control(lambda: self._controls.snooze(*(command.arguments or ())[:1]))

    def _control(self, change: Callable[[], None]) -> None:
        try:
            change()
        except ValueError as error:
            self._send(protocol.complaint(f"kept its controls as they were: {error}"))
        else:
            self._asks.cancel_all()
            self._hints.outdate()
            self._session.reconsider()

    def _refuse(self, message: Request | Notification, code: ErrorCode, reason: str) -> None:
        if isinstance(message, Notification):
            return
        if message.method in self._asks.methods:
            self._send(answer_to(message.id, message.method))
        else:
            self._send(ErrorResponse(message.id, Failure(code, reason)))

    def _send(self, message: Message) -> None:
        self._write(frame(message))


def _params(message: Request | Notification, kind: type) -> Any:
    return msgspec.convert(_without_empty_lists(message.params) or {}, kind, strict=False)


def _without_empty_lists(params: object) -> object:
    """Lua has one empty table for `{}` and `[]`, so Neovim plug-ins send either for the other."""
    if isinstance(params, dict):
        return {name: value for name, value in params.items() if value != []}
    return params
