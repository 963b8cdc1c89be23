"""The client's side of LSP: keeps one running server in step, and asks it for fixes."""

import os
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import anyio
from msgspec.structs import replace

from reactor.jsonrpc import Notification
from reactor.nes import Proposal
from reactor.providers.diagnostics.connection import Connection, RefusedError
from reactor.providers.diagnostics.fixes import Focus
from reactor.providers.diagnostics.protocol import CAPABILITIES, diagnostic_from, fix_from
from reactor.text import Text
from reactor.workspace import Snapshot

_PUBLISHING_TIME = 2.0


class Client:
    def __init__(self, connection: Connection) -> None:
        self.name = ""
        self.capabilities: dict[str, Any] = {}
        self._connection = connection
        self._texts: dict[str, Text] = {}
        self._versions = count(1)
        # These two are by unquoted URI, since servers quote in their own ways.
        self._version: dict[str, int] = {}
        self._published: dict[str, list[Any]] = {}
        self._news = anyio.Event()
        connection.on_notification = self._take_in

    async def initialize(self, root: Path | None) -> None:
        result = await self._connection.request(
            "initialize",
            {
                "processId": os.getpid(),
                "clientInfo": {"name": "reactor"},
                "rootUri": root and root.as_uri(),
                "workspaceFolders": root and [{"uri": root.as_uri(), "name": root.name}],
                "capabilities": CAPABILITIES,
            },
        )
        match result:
            case {"capabilities": dict(capabilities)}:
                self.capabilities = capabilities
            case _:
                raise ConnectionError("it did not answer as a language server does")
        if isinstance(info := result.get("serverInfo"), dict):
            self.name = f"{info.get('name', '')} {info.get('version', '')}".strip()
        self._connection.notify("initialized", {})

    def synchronize(self, documents: Iterable[Snapshot]) -> None:
        notify, wanted = self._connection.notify, {each.uri: each for each in documents}
        for uri in self._texts.keys() - wanted.keys():
            del self._texts[uri]
            self._version.pop(unquote(uri), None)
            self._published.pop(unquote(uri), None)
            notify("textDocument/didClose", {"textDocument": {"uri": uri}})
        for uri, document in wanted.items():
            if self._texts.get(uri) == document.text:
                continue
            self._published.pop(unquote(uri), None)
            version = self._version[unquote(uri)] = next(self._versions)
            name, text = {"uri": uri, "version": version}, {"text": document.text.value}
            if uri in self._texts:
                notify("textDocument/didChange", {"textDocument": name, "contentChanges": [text]})
            else:
                item = name | text | {"languageId": document.language}
                notify("textDocument/didOpen", {"textDocument": item})
            self._texts[uri] = document.text

    async def proposals(self, focus: Focus) -> list[Proposal]:
        uri, text = focus.document.uri, focus.document.text
        proposals = []
        with suppress(RefusedError):  # As servers do while they are busy.
            found = [(diagnostic_from(raw, text), raw) for raw in await self._diagnostics(uri)]
            for diagnostic in dict.fromkeys(focus.nearest(each for each, _ in found if each)):
                for raw in (raw for each, raw in found if each == diagnostic):
                    fixes = (fix_from(each, uri, text) for each in await self._actions(uri, raw))
                    fixable = replace(diagnostic, fixes=tuple(filter(None, fixes)))
                    proposals.append(focus.proposal(fixable))
        return list(filter(None, proposals))

    async def _diagnostics(self, uri: str) -> list[Any]:
        if self.capabilities.get("diagnosticProvider") not in (None, False):
            params = {"textDocument": {"uri": uri}}
            match await self._connection.request("textDocument/diagnostic", params):
                case {"items": list(items)}:
                    return items
            return []
        with anyio.move_on_after(_PUBLISHING_TIME):
            while unquote(uri) not in self._published:
                self._news = anyio.Event()
                await self._news.wait()
        return self._published.get(unquote(uri), [])

    async def _actions(self, uri: str, diagnostic: dict[str, Any]) -> list[Any]:
        context = {"diagnostics": [diagnostic], "only": ["quickfix"]}
        params = {"textDocument": {"uri": uri}, "range": diagnostic["range"], "context": context}
        actions = await self._connection.request("textDocument/codeAction", params)
        return actions if isinstance(actions, list) else []

    def _take_in(self, notification: Notification) -> None:
        match notification.method, notification.params:
            case "textDocument/publishDiagnostics", {"uri": str(uri), "diagnostics": list(items)}:
                version = self._version.get(unquote(uri))
                if version and notification.params.get("version") in (None, version):
                    self._published[unquote(uri)] = items
                    self._news.set()
