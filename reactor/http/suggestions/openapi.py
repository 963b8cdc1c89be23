"""The OpenAPI description, made from the types that the route reads and writes."""

from msgspec.json import schema_components

from reactor.http.suggestions.wire import Refusal, SuggestionsReply, SuggestionsRequest

_REFUSALS = {
    "400": "The body is malformed. The error names the field.",
    "401": "The service has a token, and it was not sent.",
    "403": "The service has no token, and the request came from a browser or through a proxy.",
    "408": "The body did not arrive in full.",
    "413": "The body is too large.",
    "503": "Too many requests are waiting. Try again after Retry-After.",
}


def describe(path: str) -> dict[str, object]:
    (request, reply, refusal), schemas = schema_components(
        (SuggestionsRequest, SuggestionsReply, Refusal), ref_template="#/components/schemas/{name}"
    )
    responses = {"200": _json("The suggestions, which may be none.", reply)}
    responses |= {status: _json(meaning, refusal) for status, meaning in _REFUSALS.items()}
    operation = {
        "operationId": "suggestNextEdits",
        "summary": "Suggest the edits that follow from a change",
        "security": [{"token": []}, {}],
        "requestBody": {"required": True, **_json("A change and its context.", request)},
        "responses": responses,
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "Reactor next-edit suggestions", "version": "1"},
        "paths": {path: {"post": operation}},
        "components": {
            "schemas": schemas,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _json(description: str, schema: object) -> dict[str, object]:
    return {"description": description, "content": {"application/json": {"schema": schema}}}
