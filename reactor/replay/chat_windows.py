"""Runs a chat log through the chat operator, in virtual time, and counts splits and waits."""

from collections.abc import Iterable
from statistics import fmean

from msgspec import Struct
from reactivex import Subject

from reactor.chat.batch import Batch
from reactor.chat.message import Message
from reactor.chat.operator import Event, debounce_messages
from reactor.chat.window import Window
from reactor.replay.chat_log import Entry
from reactor.testing import VirtualScheduler

FOLLOW_UP_SECONDS = 60
LONGEST_WINDOW = 86_400


class Outcome(Struct, frozen=True):
    """What a window does to some traffic. Waits are those of the messages with no follow-up."""

    batches: int
    splits: int
    mean_wait: float
    longest_wait: float


class Traffic:
    """A log's incoming messages, without repeats, and which of them follow up which."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.arrivals: list[tuple[float, Message]] = []
        self.follow_ups: dict[str, str] = {}
        self.sessions: dict[tuple[str, str], str] = {}
        self.repeats = self.replies = 0
        self._seen: set[tuple[str, str]] = set()
        self._unanswered: dict[str, tuple[float, Message]] = {}
        for entry in entries:
            if entry.is_outgoing:
                self.replies += 1
                self._unanswered.pop(entry.conversation, None)
            else:
                self._receive(entry)
        if not self.arrivals:
            raise ValueError("every message in the log is marked as outgoing")

    def under(self, window: Window) -> Outcome:
        source: Subject[Event] = Subject()
        released: dict[str, tuple[str, float]] = {}
        last_heard: dict[str, float] = {}
        start = self.arrivals[0][0]

        def note(batch: Batch) -> None:
            wait = clock.seconds - last_heard[batch.session]
            released.update((message.id, (batch.id, wait)) for message in batch.messages)

        def send(_: object, message: Message | None) -> None:
            assert message
            last_heard[message.session] = clock.seconds
            source.on_next(message)

        with VirtualScheduler() as clock:
            source.pipe(debounce_messages(window)).subscribe(note, scheduler=clock)
            # Logs round their times, so ties are common. Scheduled first, a message beats a timer.
            for time, message in self.arrivals:
                clock.schedule_absolute(time - start, send, message)
            clock.advance_to(self.arrivals[-1][0] - start + LONGEST_WINDOW)
        waits = [wait for id, (_, wait) in released.items() if id not in self.follow_ups]
        return Outcome(
            batches=len({batch for batch, _ in released.values()}),
            splits=sum(released[a][0] != released[b][0] for a, b in self.follow_ups.items()),
            mean_wait=fmean(waits),
            longest_wait=max(waits),
        )

    def _receive(self, entry: Entry) -> None:
        who = entry.conversation, entry.sender
        session = self.sessions.setdefault(who, str(len(self.sessions)))
        if entry.id and (session, entry.id) in self._seen:
            self.repeats += 1
            return
        self._seen.add((session, entry.id))
        message = Message(session=session, id=str(len(self.arrivals)), text=entry.text)
        if before := self._unanswered.get(entry.conversation):
            time, earlier = before
            if earlier.session == session and entry.time - time <= FOLLOW_UP_SECONDS:
                self.follow_ups[earlier.id] = message.id
        self.arrivals.append((entry.time, message))
        self._unanswered[entry.conversation] = self.arrivals[-1]
