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
from reactor.lsp.asks import Asks, answer_to
from reactor.lsp.documents import Documents
from reactor.session import Session

_log = logging.getLogger("reactor")


class Server:
    """One editor's connection. No handler waits, so no message holds up the next.

    Attributes:
        exit_code: None until the editor says `exit`.
    """

    def __init__(self, session: Session, write: Callable[[bytes], None]) -> None:
        self.exit_code: int | None = None
        self._write = write
        self._parser = Parser()
        self._is_shut_down = False
        documents = Documents(session)
        asks = self._asks = Asks(session, documents, self._send)
        self._routes: dict[str, tuple[type, Callable[[Any], object]]] = {
            "initialize": (protocol.Initialize, self._initialize),
            "shutdown": (object, lambda _: self.shut_down()),
            "$/cancelRequest": (protocol.Cancel, asks.cancel),
            "textDocument/didOpen": (protocol.DidOpen, documents.open),
            "textDocument/didChange": (protocol.DidChange, documents.change),
            "textDocument/didClose": (protocol.DidClose, documents.close),
            "textDocument/didFocus": (protocol.DidFocus, documents.focus),
            "workspace/executeCommand": (protocol.Command, asks.execute),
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

    def shut_down(self) -> None:
        """Answer the requests that are still pending, and take no more."""
        self._is_shut_down = True
        self._asks.cancel_all()

    def _handle(self, message: Request | Notification) -> None:
        method = message.method
        try:
            if method == "exit":
                self.exit_code = 0 if self._is_shut_down else 1
            elif self._is_shut_down:
                self._refuse(message, ErrorCode.INVALID_REQUEST, "the server has shut down")
            elif method in self._asks.methods and isinstance(message, Request):
                self._asks.ask(message.id, method, _params(message, protocol.Ask))
            elif method in self._routes:
                kind, handler = self._routes[method]
                result = handler(_params(message, kind))
                if isinstance(message, Request):
                    self._send(Response(message.id, result))
            else:
                self._refuse(message, ErrorCode.METHOD_NOT_FOUND, f"unknown method {method!r}")
        except msgspec.ValidationError as error:
            _log.warning("ignored %s: %s", method, error)
            self._refuse(message, ErrorCode.INVALID_PARAMS, f"invalid params: {error}")
        except Exception as error:
            _log.exception("%s failed", method)
            self._refuse(message, ErrorCode.INTERNAL_ERROR, f"{method} failed: {error!r}")

    def _initialize(self, params: protocol.Initialize) -> dict[str, object]:
        extras = params.capabilities and params.capabilities.experimental
        self._asks.cross_file = isinstance(extras, dict) and bool(extras.get("crossFileEdits"))
        capabilities: dict[str, object] = {
            "positionEncoding": "utf-16",
            "textDocumentSync": {"openClose": True, "change": protocol.INCREMENTAL_SYNC},
            "executeCommandProvider": {"commands": [protocol.ACCEPT, protocol.REJECT]},
        }
        if protocol.INLINE_COMPLETION in self._asks.methods:
            capabilities["inlineCompletionProvider"] = True
        return {"serverInfo": {"name": "reactor"}, "capabilities": capabilities}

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
