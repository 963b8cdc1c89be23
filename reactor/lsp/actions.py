"""The code actions on a hint: apply it, apply all of its kind, go to it, or dismiss it."""

import itertools
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from reactor.jsonrpc import Id, Message, Request, Response
from reactor.lsp import protocol
from reactor.lsp.documents import Documents
from reactor.lsp.hints import Hint, Hints, place_of
from reactor.lsp.offers import Offers
from reactor.nes import Suggestion
from reactor.session import Session
from reactor.text import Edit


class Actions:
    """An action edits only the document that it was asked for in, so nothing is applied unseen."""

    def __init__(
        self,
        session: Session,
        documents: Documents,
        offers: Offers,
        hints: Hints,
        send: Callable[[Message], None],
    ) -> None:
        self.client = protocol.ClientCapabilities()
        self._session, self._documents, self._offers = session, documents, offers
        self._hints, self._send = hints, send
        self._request_ids = itertools.count(1)

    def ask(self, request: Id, params: protocol.CodeActions) -> None:
        """A menu that the user opened is an explicit request. A light bulb's poll is not."""
        uri, hints = params.text_document.uri, self._hints
        context = params.context or protocol.ActionContext()

        def answer() -> None:
            actions = list(self._actions(hints.shown, uri)) if hints.shown else []
            self._send(Response(request, actions))

        hinted = hints.shown.diagnostics.get(uri) if hints.shown else None
        if not hints.is_wanted or (context.only and protocol.QUICK_FIX not in context.only):
            self._send(Response(request, []))
        elif context.trigger_kind == protocol.AUTOMATIC_TRIGGER:
            if hinted and _share_a_line(hinted.range, params.range):
                answer()
            else:
                self._send(Response(request, []))
        elif not hinted and (document := self._documents.select(uri, params.range.start)):
            hints.look(document, explicit=True, then=answer)
        else:
            answer()

    def dismiss(self, command: protocol.Command) -> None:
        is_shown = self._hint_of(command) is not None
        self._offers.reject(command)
        if is_shown:
            self._hints.clear()

    def go_to(self, command: protocol.Command) -> None:
        if hint := self._hint_of(command):
            start = hint.edit.range.start
            place = {"uri": hint.suggestion.uri, "selection": protocol.Range(start, start)}
            self._request("window/showDocument", {**place, "takeFocus": True})

    def apply_all(self, command: protocol.Command) -> None:
        if not (hint := self._hint_of(command)):
            return
        first = hint.suggestion

        def apply(found: tuple[Suggestion, ...]) -> None:
            if self._hints.shown is not hint:  # The user has typed on.
                return
            alike = [it for it in found if (it.uri, it.rule) == (first.uri, first.rule)] or [first]
            parts = sorted((p for it in alike for p in it.edit.replacements), key=lambda p: p.start)
            edits = [self._documents.inline_edit(first.uri, Edit((p,)), command) for p in parts]
            self._offers.accept(command)
            self._request("workspace/applyEdit", {"edit": self._workspace_edit(*edits)})

        def fail(error: Exception) -> None:
            self._send(protocol.complaint(f"applied nothing: {error}"))

        self._session.ask_all(provider=first.provider).subscribe(apply, fail)

    def _actions(self, hint: Hint, uri: str) -> Iterator[dict[str, object]]:
        if uri not in hint.diagnostics:
            return

        def action(title: str, name: str, **more: object) -> dict[str, object]:
            command = replace(hint.edit.command, command=name, title=title)
            about = {"kind": protocol.QUICK_FIX, "diagnostics": [hint.diagnostics[uri]]}
            return {"title": title, "command": command, **about, **more}

        if uri == hint.suggestion.uri:
            title = f"Apply on line {hint.edit.range.start.line + 1}: {hint.summary}"
            edit = self._workspace_edit(hint.edit)
            yield action(title, protocol.ACCEPT, edit=edit, isPreferred=True)
            if hint.suggestion.rule and self.client.has("workspace", "applyEdit"):
                yield action("Apply all of its kind in this file", protocol.APPLY_ALL)
        else:  # Helix obeys window/showDocument without declaring it.
            title = f"Go to {place_of(hint.edit, uri)}: {hint.summary}"
            yield action(title, protocol.GO_TO, isPreferred=True)
        yield action("Dismiss the suggestion", protocol.REJECT)

    def _workspace_edit(self, *edits: protocol.InlineEdit) -> dict[str, object]:
        target = edits[0].text_document
        changes = [{"range": edit.range, "newText": edit.text} for edit in edits]
        # With the version, the editor refuses an edit that typing has overtaken.
        if self.client.has("workspace", "workspaceEdit", "documentChanges"):
            return {"documentChanges": [{"textDocument": target, "edits": changes}]}
        return {"changes": {target.uri: changes}}

    def _hint_of(self, command: protocol.Command) -> Hint | None:
        hint = self._hints.shown
        return hint if hint and hint.edit.command.arguments == command.arguments else None

    def _request(self, method: str, params: object) -> None:
        self._send(Request(f"action-{next(self._request_ids)}", method, params))


def _share_a_line(one: protocol.Range, other: protocol.Range) -> bool:
    return one.start.line <= other.end.line and other.start.line <= one.end.line
