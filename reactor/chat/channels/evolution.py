"""Evolution API, version 2. Only `data` is read: the envelope holds the instance's API key."""

from collections.abc import Iterator

from msgspec.structs import replace

from reactor.chat.channels.jids import other_address, person_of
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
# Edits and deletions that can be read have events of their own. The rest are encrypted with a key
# that Evolution does not hand on, or pass between devices.
_PROTOCOL = (
    *("protocolMessage", "editedMessage", "secretEncryptedMessage", "pollUpdateMessage"),
    *("keepInChatMessage", "placeholderMessage", "stickerSyncRmrMessage"),
    *("messageHistoryBundle", "messageHistoryNotice"),
)
# These come beside a message's content, and sometimes with none.
_KEY_EXCHANGE = (
    *("senderKeyDistributionMessage", "fastRatchetKeySenderKeyDistributionMessage"),
    "messageContextInfo",
)
# Baileys 7 has the first of each. Baileys 6, and Evolution on top of it, have the others.
_OTHER_ADDRESSES = ("remoteJidAlt", "senderPn", "senderLid", "previousRemoteJid")
_OTHER_ADDRESSES_IN_GROUP = ("participantAlt", "participantPn", "participantLid")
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
    if not (find(data, "key.fromMe") or is_feed or _is_protocol(message)):
        yield replace(
            _addressed(instance, data),
            text=text_at(message, *_TEXTS),
            timestamp=seconds_at(data, "messageTimestamp"),
            parts=tuple(_parts(data, message)),
        )


def _is_protocol(message: Json) -> bool:
    contents = {key: value for key, value in message.items() if key not in _KEY_EXCHANGE}
    if message and not contents:
        return True
    if find(message, "pollUpdateMessage.vote.selectedOptions") is not None:
        return False  # Evolution has decrypted this vote.
    return any(key in _PROTOCOL or find(value, "encPayload") for key, value in contents.items())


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
            address = sender if _is_group(chat) else chat
            for each in dict.fromkeys([address, person_of(address) or address]):
                yield Typing(_session(instance, each, chat))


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
    fields = _OTHER_ADDRESSES_IN_GROUP if _is_group(chat) else _OTHER_ADDRESSES
    other = other_address(sender, (text_at(data, f"key.{field}") for field in fields))
    return Message(
        session=_session(instance, sender, chat),
        alias=_session(instance, other, chat) if other else None,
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
    if (stated := text_at(data, "messageType")) and stated not in _WRAPPERS + _KEY_EXCHANGE:
        return stated
    keys = (key for key in message if key in _PLAIN or "Message" in key)
    return next((key for key in keys if key not in _KEY_EXCHANGE), "unknown")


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
