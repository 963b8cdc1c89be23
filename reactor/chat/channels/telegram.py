"""Telegram's Bot API."""

from collections.abc import Iterator
from typing import Literal

from reactor.chat.channels.webhook import (
    Json,
    Reading,
    Webhook,
    as_object,
    find,
    is_same_secret,
    list_at,
    name_at,
    parse_object,
    present,
    seconds_at,
    session_name,
    text_at,
)
from reactor.chat.message import Message, Part, as_name

_UPDATES: dict[str, Literal["message", "edit"]] = {
    "message": "message",
    "business_message": "message",
    "channel_post": "message",
    "edited_message": "edit",
    "edited_business_message": "edit",
    "edited_channel_post": "edit",
}

# An animation also comes as a document, and a venue as a location: the first one found counts.
_ATTACHMENTS = (
    *("photo", "voice", "audio", "video", "video_note", "sticker", "animation", "document"),
    *("venue", "location", "contact", "poll", "dice"),
)


class Telegram:
    """Checks and reads Telegram's updates. A bot that polls only reads, and needs no `secret`."""

    def __init__(self, secret: str = "") -> None:
        self._secret = secret

    def is_authentic(self, webhook: Webhook) -> bool:
        given = webhook.headers.get("x-telegram-bot-api-secret-token", "")
        return is_same_secret(given, self._secret)

    def read(self, webhook: Webhook) -> Reading:
        update, reading = parse_object(webhook.body), Reading()
        name_at(update, "update_id")
        # An update does not say which bot it is for, so the URL must.
        bot = webhook.query.get("bot") or "bot"
        for key in _UPDATES.keys() & update.keys():
            with reading.item(key):
                if not _is_from_the_business(update[key]):
                    reading.events.append(_message(update[key], _UPDATES[key], bot))
        if press := update.get("callback_query"):
            with reading.item("callback_query"):
                reading.events.append(_press(press, bot))
        if deleted := update.get("deleted_business_messages"):
            with reading.item("deleted_business_messages"):
                session, metadata = _origin(deleted, name_at(deleted, "chat.id"), bot)
                reading.events += [
                    Message(session=session, id=id_, text="", kind="delete", metadata=metadata)
                    for id_ in list_at(deleted, "message_ids")
                ]
        return reading


def _is_from_the_business(message: Json) -> bool:
    """A business account's bot also gets what the owner, or the bot itself, wrote to a customer."""
    is_business = bool(text_at(message, "business_connection_id"))
    return is_business and name_at(message, "from.id", "chat.id") != name_at(message, "chat.id")


def _message(message: Json, kind: Literal["message", "edit"], bot: str) -> Message:
    session, metadata = _origin(
        message, name_at(message, "sender_chat.id", "from.id", "chat.id"), bot
    )
    return Message(
        session=session,
        id=name_at(message, "message_id"),  # not update_id, which restarts after an idle week
        text=text_at(message, "text"),
        timestamp=seconds_at(message, "edit_date" if kind == "edit" else "date"),
        kind=kind,
        parts=tuple(_parts(message)),
        metadata=metadata | present(name=text_at(message, "from.first_name")),
    )


def _press(press: Json, bot: str) -> Message:
    """A button under one of the bot's messages. Under an inline message it has no chat."""
    sender = name_at(press, "from.id")
    session, metadata = _origin(press.get("message") or {"chat": {"id": sender}}, sender, bot)
    id_ = name_at(press, "id")
    details = present(id=id_, message_id=find(press, "message.message_id"))
    button = Part("button", text_at(press, "data"), details)
    return Message(session=session, id=f"button-{id_}", text="", parts=(button,), metadata=metadata)


def _origin(message: Json, sender: str, bot: str) -> tuple[str, Json]:
    chat = name_at(message, "chat.id")
    account = text_at(message, "business_connection_id") or as_name("bot", bot)
    # Outside a forum, a mere reply has a thread id too, and must not start a session.
    topic = name_at(message, "message_thread_id") if message.get("is_topic_message") else ""
    thread = () if chat == sender and not topic else (chat, topic)
    metadata = present(channel="telegram", account=account, sender=sender, chat=chat, topic=topic)
    return session_name("telegram", account, sender, *thread), metadata


def _parts(message: Json) -> Iterator[Part]:
    # In a forum, every message "replies" to the one that opened its topic.
    quoted = message.get("reply_to_message")
    if quoted and find(quoted, "forum_topic_created") is None:
        text = text_at(message, "quote.text") or text_at(quoted, "text", "caption")
        yield Part("quote", metadata=present(id=name_at(quoted, "message_id"), text=text))
    caption = text_at(message, "caption")
    kind = next((kind for kind in _ATTACHMENTS if kind in message), None)
    if kind:
        content = message[kind]
        if kind == "photo" and isinstance(content, list) and content:
            content = content[-1]  # the largest size
        metadata = as_object(content) | present(album=message.get("media_group_id"))
        yield Part("image" if kind == "photo" else kind, caption, metadata)
    elif not isinstance(message.get("text"), str):
        yield Part("unknown", caption, message)
