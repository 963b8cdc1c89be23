"""Turn a person's chat fragments into whole thoughts: in memory, or through a durable inbox."""

from reactor.chat.batch import Batch
from reactor.chat.errors import BadMessageError, ReceiverDownError, StoreUnavailableError
from reactor.chat.inbox import Inbox, open_inbox
from reactor.chat.message import Message, Part, Typing
from reactor.chat.operator import Flush, debounce_messages, group_by_interaction
from reactor.chat.window import Window

__all__ = [
    "BadMessageError",
    "Batch",
    "Flush",
    "Inbox",
    "Message",
    "Part",
    "ReceiverDownError",
    "StoreUnavailableError",
    "Typing",
    "Window",
    "debounce_messages",
    "group_by_interaction",
    "open_inbox",
]
