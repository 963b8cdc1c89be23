"""Our own format, for senders that are not a known provider."""

from contextlib import suppress
from datetime import datetime
from typing import Any

from reactor.chat.channels.webhook import Json, list_at, name_at, parse_object
from reactor.chat.errors import BadMessageError
from reactor.chat.message import Message, Part

# `alias` is not among them: a sender may use it for a nickname, which two people can share.
_FIELDS = ("session", "session_alias", "id", "text", "timestamp", "kind", "parts", "metadata")


def read_message(body: bytes) -> Message:
    """A null or a blank timestamp counts as absent, and unknown fields join the metadata."""
    fields = _without_nulls(parse_object(body))
    session, id_ = name_at(fields, "session"), name_at(fields, "id")
    kind = fields.get("kind", "message")
    parts = tuple(map(_part, list_at(fields, "parts"))) if "parts" in fields else ()
    if "text" not in fields and not parts and kind != "delete":
        raise BadMessageError("text is missing")
    return Message(
        session=session,
        alias=fields.get("session_alias") or None,
        id=id_,
        text=fields.get("text", ""),
        timestamp=_seconds(fields.get("timestamp")),
        kind=kind,
        parts=parts,
        metadata=_metadata(fields, _FIELDS),
    )


def read_session(body: bytes) -> str:
    return name_at(parse_object(body), "session")


def _part(value: object) -> Part:
    if not isinstance(value, dict) or "kind" not in (fields := _without_nulls(value)):
        raise BadMessageError("each of parts must be an object with a kind")
    metadata = _metadata(fields, Part.__struct_fields__)
    return Part(fields["kind"], fields.get("caption", ""), metadata)


def _metadata(fields: Json, known: tuple[str, ...]) -> Json:
    if not isinstance(metadata := fields.get("metadata", {}), dict):
        raise BadMessageError("metadata must be an object")
    return {key: value for key, value in fields.items() if key not in known} | metadata


def _seconds(timestamp: Any) -> Any:
    if not isinstance(timestamp, str):
        return timestamp
    if not timestamp.strip():
        return None
    with suppress(ValueError):
        return float(timestamp)
    with suppress(ValueError):
        if (time := datetime.fromisoformat(timestamp.upper())).tzinfo:
            return time.timestamp()
    raise BadMessageError(
        "timestamp must be Unix seconds, or RFC 3339 with an offset, like 2025-01-31T09:30:00Z"
    )


def _without_nulls(fields: Json) -> Json:
    return {key: value for key, value in fields.items() if value is not None}
