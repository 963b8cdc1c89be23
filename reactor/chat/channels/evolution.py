"""Evolution API, version 2. Only `data` is read: the envelope holds the instance's API key."""

from collections.abc import Iterator

from msgspec.structs import replace

from reactor.chat.channels.webhook import (
    Json,
    Reading,
    Webhook,
    as_object,
    find,
    has_bearer_token,
    name_at,
    object_at,
    parse_object,
    present,
    seconds_at,
    session_name,
    text_at,
)
from reactor.chat.message import Message, Part, Typing

_TEXTS = (
    "conversation",
    "extendedTextMessage.text",
    "buttonsResponseMessage.selectedDisplayText",
    "templateButtonReplyMessage.selectedDisplayText",
    "listResponseMessage.title",
)
_PLAIN = ("conversation", "extendedTextMessage")
_WRAPPERS = (
    *("ephemeralMessage", "documentWithCaptionMessage", "associatedChildMessage"),
    *("viewOnceMessage", "viewOnceMessageV2", "viewOnceMessageV2Extension"),
)
_FEEDS = ("status@broadcast", "@newsletter")
_BULKY = ("jpegThumbnail", "contextInfo", "waveform", "streamingSidecar", "scansSidecar")


class Evolution:
    """Checks and reads Evolution API's webhooks, which must carry `token` as a bearer token."""

    def __init__(self, token: str) -> None:
        self._token = token

    def is_authentic(self, webhook: Webhook) -> bool:
        return has_bearer_token(webhook.headers, self._token)

    def read(self, webhook: Webhook) -> Reading:
        body, reading = parse_object(webhook.body), Reading()
        if read := _EVENTS.get(name_at(body, "event").lower().replace("_", ".")):
            instance, data = name_at(body, "instance"), body.get("data")
            for index, item in enumerate(data if isinstance(data, list) else [data]):
                with reading.item(f"data[{index}]" if isinstance(data, list) else "data"):
                    reading.events.extend(read(instance, as_object(item)))
        return reading


def _upserted(instance: str, data: Json) -> Iterator[Message | Typing]:
    message = _unwrapped(object_at(data, "message"))
    is_feed = text_at(data, "key.remoteJid").endswith(_FEEDS)
    # Edits and deletions are protocol messages, and have events of their own.
    is_protocol = "protocolMessage" in message or "editedMessage" in message
    if not (find(data, "key.fromMe") or is_feed or is_protocol):
        yield replace(
            _addressed(instance, data),
            text=text_at(message, *_TEXTS),
            timestamp=seconds_at(data, "messageTimestamp"),
            parts=tuple(_parts(data, message)),
        )


def _edited(instance: str, data: Json) -> Iterator[Message | Typing]:
    """Version 2.3 hands on the key as its author saw it: `fromMe`, and with no sender to go by."""
    message = object_at(data, "editedMessage")
    if message and not find(data, "key.fromMe"):
        yield replace(
            _addressed(instance, data),
            kind="edit",
            text=text_at(message, *_TEXTS),
            timestamp=seconds_at(data, "timestampMs"),
            parts=tuple(_parts(data, message)),
        )


def _deleted(instance: str, data: Json) -> Iterator[Message | Typing]:
    data = data if "key" in data else {"key": data}
    if not find(data, "key.fromMe"):
        yield replace(_addressed(instance, data), kind="delete")


def _present(instance: str, data: Json) -> Iterator[Message | Typing]:
    chat = name_at(data, "id")
    for sender, presence in object_at(data, "presences").items():
        if find(presence, "lastKnownPresence") in ("composing", "recording"):
            yield Typing(_session(instance, sender if _is_group(chat) else chat, chat))


_EVENTS = {
    "messages.upsert": _upserted,
    "messages.edited": _edited,
    "messages.delete": _deleted,
    "presence.update": _present,
}


def _addressed(instance: str, data: Json) -> Message:
    chat = name_at(data, "key.remoteJid")
    sender = name_at(data, "key.participant", "participant") if _is_group(chat) else chat
    name = text_at(data, "pushName")
    return Message(
        session=_session(instance, sender, chat),
        id=name_at(data, "key.id"),
        text="",
        metadata=present(
            channel="evolution", account=instance, sender=sender, chat=chat, name=name
        ),
    )


def _is_group(chat: str) -> bool:
    return chat.endswith("@g.us")


def _session(instance: str, sender: str, chat: str) -> str:
    return session_name("evolution", instance, sender, chat if _is_group(chat) else "")


def _unwrapped(message: Json) -> Json:
    """Disappearing and view-once messages hold the real one inside them."""
    while wrapper := next((key for key in _WRAPPERS if object_at(message, f"{key}.message")), None):
        message = message[wrapper]["message"] | present(mediaUrl=message.get("mediaUrl"))
    return message


def _content_key(data: Json, message: Json) -> str:
    if (stated := text_at(data, "messageType")) and stated not in _WRAPPERS:
        return stated
    keys = (key for key in message if key in _PLAIN or "Message" in key)
    return next((key for key in keys if key != "senderKeyDistributionMessage"), "unknown")


def _parts(data: Json, message: Json) -> Iterator[Part]:
    key = _content_key(data, message)
    content = object_at(message, key)
    context = object_at(data, "contextInfo") or object_at(content, "contextInfo")
    if quoted := context.get("stanzaId"):
        text = text_at(context.get("quotedMessage"), *_TEXTS)
        yield Part("quote", metadata=present(id=quoted, text=text))
    if key not in _PLAIN:
        kind = "voice" if content.get("ptt") else key.removesuffix("Message") or "unknown"
        metadata = {name: value for name, value in content.items() if name not in _BULKY}
        metadata |= present(mediaUrl=message.get("mediaUrl"))
        yield Part(kind, text_at(content, "caption", "text", "name"), metadata)
