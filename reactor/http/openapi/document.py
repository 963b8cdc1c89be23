"""Puts the description together. Schemas come from the types that are sent, where there is one."""

from collections.abc import Iterable

from msgspec.json import schema_components

from reactor.chat import Batch
from reactor.http.openapi import chat
from reactor.http.openapi.operations import (
    BODY_REFUSALS,
    TOKEN_REFUSALS,
    Json,
    body,
    content,
    operation,
    ref,
)
from reactor.http.suggestions.routes import PATH
from reactor.http.suggestions.wire import Refusal, SuggestionsReply, SuggestionsRequest


def describe(*, has_chat: bool, channels: Iterable[str]) -> Json:
    types = (SuggestionsRequest, SuggestionsReply, Refusal, *([Batch] if has_chat else []))
    _, schemas = schema_components(types, ref_template="#/components/schemas/{name}")
    document: Json = {
        "openapi": "3.1.0",
        "info": {"title": "Reactor next-edit suggestions", "version": "1"},
        "paths": {PATH: {"post": _suggestions()}},
        "components": {
            "schemas": schemas,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }
    if has_chat:
        document["info"]["title"] += " and chat"
        document["paths"] |= chat.paths(channels)
        document["webhooks"] = {"batch": {"post": chat.forwarded_batch()}}
        schemas["NewMessage"] = chat.new_message()
    return document


def _suggestions() -> Json:
    busy = {"503": "Too many requests are waiting. Try again after Retry-After."}
    return operation(
        "suggestNextEdits",
        "Suggest the edits that follow from a change",
        content("The suggestions, which may be none.", ref("SuggestionsReply")),
        TOKEN_REFUSALS | BODY_REFUSALS | busy,
    ) | body("A change and its context.", ref("SuggestionsRequest"))
