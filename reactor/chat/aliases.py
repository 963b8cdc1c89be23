"""Sessions that have several names, as when one person writes from two addresses."""

from msgspec.structs import replace

from reactor.chat.message import Message
from reactor.chat.stores.codec import key_of
from reactor.chat.stores.contract import Store


async def resolve(store: Store, message: Message, alias: str) -> Message | None:
    """Links a message's two names, and returns it under its session's. None if it is a repeat.

    The names may lie on different servers, so no step touches both. The first in alphabetical order
    is linked first, and so decides between workers that meet the same pair at once.
    """
    key = key_of(message)
    records = {name: await store.look_up(name, key) for name in (message.session, alias)}
    linked = [record.session for record in records.values() if record.session]
    if len(linked) == len(records):
        session = linked[0]
    else:
        session = linked[0] if linked else max(records, key=lambda name: records[name].age)
        if not linked:
            session = await store.link(min(records), session, [*records])
        # The session's own record comes first, since only that leads to all of its names.
        for name in dict.fromkeys([session, *records]):
            await store.link(name, session, [*records])
    if any(record.has_key for record in records.values()):
        return None
    return renamed(message, session)


def renamed(message: Message, session: str) -> Message:
    """Returns a message under its session's name, with its other one in the metadata."""
    other = message.alias if session == message.session else message.session
    metadata = message.metadata | {"alias": other}
    return replace(message, session=session, alias=None, metadata=metadata)


async def names_of(store: Store, name: str) -> list[str]:
    """Lists the names of a session, beginning with the one that its new messages are stored under.

    The others can still hold what was stored before they were linked.
    """
    record = await store.look_up(name)
    if (session := record.session or name) != name:
        record = await store.look_up(session)
    return list(dict.fromkeys([session, *record.names, name]))
