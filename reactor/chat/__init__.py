"""Turn a person's chat fragments into whole thoughts: in memory, or through a durable inbox."""

from reactor.chat.batch import Batch, merge_messages
from reactor.chat.errors import BadMessageError, ReceiverDownError, StoreUnavailableError
from reactor.chat.inbox import Inbox, open_inbox
from reactor.chat.message import Message, Part, Typing
from reactor.chat.operator import Flush, debounce_messages, group_by_interaction
from reactor.chat.reports import Backlog, Parked, Statistics, Waiting
from reactor.chat.window import Window

__all__ = [
    "Backlog",
    "BadMessageError",
    "Batch",
    "Flush",
    "Inbox",
    "Message",
    "Parked",
    "Part",
    "ReceiverDownError",
    "Statistics",
    "StoreUnavailableError",
    "Typing",
    "Waiting",
    "Window",
    "debounce_messages",
    "group_by_interaction",
    "merge_messages",
    "open_inbox",
]
