"""A long run of chat messages: memory and the inbox's file must stop growing.

    python tests/benchmarks/soak_messages.py operator|inbox [MESSAGES [SESSIONS_AT_ONCE]]

In each round, new sessions send ten messages and one repeat, and all must arrive once. The
operator runs in virtual time. The inbox runs on a real disk, and its clock jumps between rounds so
that the run spans 32 days, four times as long as ids are kept. Memory is the process's peak.
"""

import resource
import sys
import tempfile
import time
from pathlib import Path

import anyio
from reactivex import Subject

from reactor.chat import Message, Window, debounce_messages, open_inbox
from reactor.testing import VirtualScheduler

THOUGHT = "Hola quiero ordenar un cheesecake de fresa para el viernes"
WORDS = ("Hola", *THOUGHT.split())
EACH = len(set(WORDS))
DAYS = 32
MOST_GROWTH = 1.15
"""From the middle of the run to its end. The operator's memory of ids is full after 300,000."""


class Soak:
    def __init__(self, messages, at_once):
        self.at_once, self.rounds = at_once, -(-messages // (EACH * at_once))
        self.owed, self.samples = set(), []

    def sessions(self, round_):
        self.owed = {f"52155{round_ * self.at_once + n:08}" for n in range(self.at_once)}
        return sorted(self.owed)

    def receive(self, batch):
        if batch.text == THOUGHT:
            self.owed.remove(batch.session)

    def end_round(self, round_, files=()):
        assert not self.owed, f"{len(self.owed)} sessions were not answered"
        if (round_ + 1) * 10 // self.rounds > round_ * 10 // self.rounds:
            unit = 1 if sys.platform == "darwin" else 1024
            memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6
            disk = sum(file.stat().st_size for file in files) / 1e6
            self.samples.append((memory, disk))
            sent = (round_ + 1) * self.at_once * EACH
            print(f"{sent:>10,}{time.process_time():>8.1f} s{memory:>7.0f} MB{disk:>7.1f} MB")

    def require_flat(self):
        middle, last = self.samples[len(self.samples) // 2], self.samples[-1]
        for name, before, after in zip(("memory", "the file"), middle, last, strict=True):
            assert after <= MOST_GROWTH * before, f"{name} grew from {before:.0f} to {after:.0f} MB"


def fragments(session):
    return (Message(session=session, id=word, text=word) for word in WORDS)


def through_the_operator(soak):
    clock, source = VirtualScheduler(), Subject()
    source.pipe(debounce_messages()).subscribe(soak.receive, scheduler=clock)
    for round_ in range(soak.rounds):
        for session in soak.sessions(round_):
            for message in fragments(session):
                source.on_next(message)
        clock.advance(60)
        soak.end_round(round_)


async def through_the_inbox(soak, folder):
    async def send(session):
        for message in fragments(session):
            await inbox.put(message)

    async def answer(batch):
        soak.receive(batch)
        if not soak.owed:
            answered.set()

    skipped = 0.0
    # The last word ends the window, so that a slow disk cannot split a thought.
    window = Window(lambda message: 0.05 if message.text == WORDS[-1] else 3600)
    async with (
        open_inbox(
            folder / "inbox.db", window=window, clock=lambda: time.time() + skipped
        ) as inbox,
        anyio.create_task_group() as tasks,
    ):
        tasks.start_soon(inbox.serve, answer)
        for round_ in range(soak.rounds):
            answered = anyio.Event()
            for session in soak.sessions(round_):
                tasks.start_soon(send, session)
            with anyio.move_on_after(900):
                await answered.wait()
            soak.end_round(round_, folder.iterdir())
            skipped += DAYS * 86_400 / soak.rounds
        inbox.stop()
    assert inbox.statistics().delivered == soak.rounds * soak.at_once


def main(way, messages=1_000_000, at_once=1000):
    soak = Soak(int(messages), int(at_once))
    print(f"{'messages':>10}{'CPU':>10}{'memory':>10}{'files':>10}")
    if way == "operator":
        through_the_operator(soak)
    else:
        with tempfile.TemporaryDirectory() as folder:
            anyio.run(through_the_inbox, soak, Path(folder))
    soak.require_flat()


if __name__ == "__main__":
    if sys.argv[1:2] not in (["operator"], ["inbox"]):
        sys.exit(__doc__)
    main(*sys.argv[1:])
