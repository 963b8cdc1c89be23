"""Describes the routes under /v1/chat, and the batch that the bot is sent."""

from collections.abc import Iterable

from reactor.http.openapi.operations import (
    BODY_REFUSALS,
    TOKEN_REFUSALS,
    Json,
    body,
    content,
    operation,
    record,
    ref,
)

_TEXT = {"type": "string"}
_NAME = {"type": ["string", "integer"], "minLength": 1, "maxLength": 512}
_OUTAGE = {"503": "The store is unavailable. Send it again after Retry-After."}
_REFUSALS = TOKEN_REFUSALS | BODY_REFUSALS | _OUTAGE
_PROOFS = {
    "whatsapp": "X-Hub-Signature-256",
    "telegram": "X-Telegram-Bot-Api-Secret-Token",
    "twilio": "X-Twilio-Signature",
}


def paths(channels: Iterable[str]) -> Json:
    session = body("A session, by any of its names.", record(session=_NAME))
    stored = _flag("duplicate", "It is stored, or was seen before.")
    put = operation("putMessage", "Store a message, an edit or a deletion", stored, _REFUSALS)
    extended = content("An open window is extended.", record())
    typing = operation("signalTyping", "Say that the sender is typing", extended, _REFUSALS)
    flushed = _flag("flushed", "Whether a window was open.")
    flush = operation("flushSession", "End a session's window now", flushed, _REFUSALS)
    cancelled = _flag("cancelled", "Whether a batch was under way.")
    cancel = operation("cancelReply", "Delete the batch under way", cancelled, _REFUSALS)
    newer = operation(
        "hasNewer",
        "Ask whether messages wait that the bot has not seen",
        _flag("newer", "Whether any do."),
        TOKEN_REFUSALS | _OUTAGE | {"400": "The session is missing or too long."},
    )
    return {
        "/v1/chat/messages": {"post": put | body("What the sender did.", ref("NewMessage"))},
        "/v1/chat/typing": {"post": typing | session},
        "/v1/chat/flush": {"post": flush | session},
        "/v1/chat/cancel": {"post": cancel | session},
        "/v1/chat/newer": {"get": newer | {"parameters": [_parameter("query", "session")]}},
        **{f"/v1/chat/webhooks/{channel}": _webhook(channel) for channel in channels},
    }


def new_message() -> Json:
    metadata = _optional("object", "Handed on. Unknown fields are moved into it.")
    caption = _optional("string", "Shown after the part's marker.")
    part = record(kind=_NAME, caption=caption, metadata=metadata) | {"required": ["kind"]}
    return record(
        session=_NAME,
        id=_NAME | {"description": "An id seen before in the session is a duplicate."},
        text=_optional("string", "Required, except in a deletion or beside parts."),
        timestamp={
            "type": ["number", "string", "null"],
            "description": "Unix seconds or milliseconds, or RFC 3339 with an offset.",
        },
        kind={"enum": ["message", "edit", "delete", None], "default": "message"},
        parts=_optional("array", "Attachments, in order.") | {"items": part},
        metadata=metadata,
        session_alias={
            "type": ["string", "integer", "null"],
            "description": "Another name of the same session. The two become one.",
        },
    ) | {"required": ["session", "id"]}


def forwarded_batch() -> Json:
    return {
        "operationId": "receiveBatch",
        "summary": "What the forward URL is sent",
        "parameters": [_parameter("header", it) for it in ("Idempotency-Key", "Reactor-Attempt")],
        "responses": {
            "2XX": {"description": "The batch is finished, unless Reactor-Turn says otherwise."},
            "default": {"description": "The batch is retried, unless Reactor-Turn says otherwise."},
        },
    } | body("One session's messages, merged.", ref("Batch"))


def _webhook(channel: str) -> Json:
    if channel == "twilio":
        answer = content("Empty TwiML.", _TEXT, "text/xml")
        sent = body("Twilio's form.", record(), "application/x-www-form-urlencoded")
    else:
        skipped = record(skipped={"type": "array", "items": _TEXT})
        answer = content("It is stored, but for the items that could not be read.", skipped)
        sent = body("The provider's own format.", record())
    refusals = BODY_REFUSALS | _OUTAGE | {"403": "The signature or token is wrong."}
    post = operation(f"receive{channel.title()}", f"Take a webhook of {channel}", answer, refusals)
    if proof := _PROOFS.get(channel):
        post |= {"security": [], "parameters": [_parameter("header", proof)]}
    else:
        post |= {"security": [{"token": []}], "description": "It takes this channel's own token."}
    if channel == "telegram":
        post["parameters"].append(_parameter("query", "bot") | {"required": False})
    return {"post": post | sent} | ({"get": _challenge()} if channel == "whatsapp" else {})


def _challenge() -> Json:
    names = ("hub.mode", "hub.verify_token", "hub.challenge")
    return operation(
        "verifyWhatsapp",
        "Answer Meta's check when the webhook is set up",
        content("The challenge.", _TEXT, "text/plain"),
        {"403": "A parameter is wrong."},
    ) | {"security": [], "parameters": [_parameter("query", name) for name in names]}


def _flag(name: str, meaning: str) -> Json:
    return content(meaning, record(**{name: {"type": "boolean"}}))


def _optional(kind: str, description: str) -> Json:
    return {"type": [kind, "null"], "description": description}


def _parameter(place: str, name: str) -> Json:
    return {"name": name, "in": place, "required": True, "schema": _TEXT}
