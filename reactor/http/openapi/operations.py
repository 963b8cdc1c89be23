"""The pieces that the descriptions of all routes are made of."""

from collections.abc import Mapping
from typing import Any

Json = dict[str, Any]

TOKEN_REFUSALS = {
    "401": "The service has a token, and it was not sent.",
    "403": "The service has no token, and the request came from a browser or through a proxy.",
}
BODY_REFUSALS = {
    "400": "The body is malformed. The error names the field.",
    "408": "The body did not arrive in full.",
    "413": "The body is too large.",
}


def operation(name: str, summary: str, answer: Json, refusals: Mapping[str, str]) -> Json:
    errors = {status: content(meaning, ref("Refusal")) for status, meaning in refusals.items()}
    return {
        "operationId": name,
        "summary": summary,
        "security": [{"token": []}, {}],
        "responses": {"200": answer} | dict(sorted(errors.items())),
    }


def body(description: str, schema: Json, media_type: str = "application/json") -> Json:
    return {"requestBody": {"required": True, **content(description, schema, media_type)}}


def content(description: str, schema: Json, media_type: str = "application/json") -> Json:
    return {"description": description, "content": {media_type: {"schema": schema}}}


def ref(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}


def record(**properties: Json) -> Json:
    """Returns the schema of an object that has all of these properties."""
    return {"type": "object", "properties": properties, "required": list(properties)}
