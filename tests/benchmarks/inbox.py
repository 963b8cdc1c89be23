"""The durable inbox, on a real disk and clock: python tests/benchmarks/inbox.py [REDIS_URL]

A Redis database must be empty.
"""

import sqlite3
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import anyio

from reactor.chat import Message, Window, open_inbox

SENDERS = 100
TEXT = "quiero ordenar un cheesecake"


def bare_puts(path, journal, count=200):
    """The baseline: one table, no index, and a commit per message that is as durable as ours."""
    with closing(sqlite3.connect(path)) as db:
        db.execute(f"PRAGMA journal_mode = {journal}")
        db.execute("PRAGMA synchronous = FULL")
        db.execute("PRAGMA fullfsync = ON")
        db.execute("CREATE TABLE messages (session, id, text)")
        start = time.perf_counter()
        for number in range(count):
            db.execute("INSERT INTO messages VALUES (?, ?, ?)", (number % SENDERS, number, TEXT))
            db.commit()
        return count / (time.perf_counter() - start)


async def inbox_puts(store, each=100):
    async def send(session):
        for number in range(each):
            await inbox.put(Message(session=session, id=number, text=TEXT))

    async with open_inbox(store) as inbox:
        start = time.perf_counter()
        async with anyio.create_task_group() as senders:
            for session in range(SENDERS):
                senders.start_soon(send, session)
        rate = SENDERS * each / (time.perf_counter() - start)
        for session in range(SENDERS):
            await inbox.erase(session)
        return rate


async def waiting_sessions(store, sessions=10_000, idle=10, spread=20):
    """They all wait, and then fall due evenly. Lateness runs to the start of the handler."""
    first = time.time() + 15 + idle
    due = [first + spread * number / sessions for number in range(sessions)]
    window = Window(lambda message: due[int(message.session)] - time.time())
    lateness = []

    async def send(numbers):
        for number in numbers:
            await inbox.put(Message(session=number, id="waits", text=TEXT))

    async def answer(batch):
        lateness.append(1000 * (time.time() - due[int(batch.session)]))
        if len(lateness) == sessions:
            inbox.stop()

    async with open_inbox(store, window=window) as inbox, anyio.create_task_group() as tasks:
        tasks.start_soon(inbox.serve, answer)
        async with anyio.create_task_group() as senders:
            for sender in range(10):
                senders.start_soon(send, range(sender, sessions, 10))
        start = time.process_time()
        await anyio.sleep(idle)
        print(f"idle, {sessions:,} waiting: {(time.process_time() - start) / idle:.2%} of a core")
    cuts = statistics.quantiles(lateness, n=100)
    print(
        f"lateness at {sessions // spread} releases/s: least {min(lateness):.1f} ms, "
        f"p50 {cuts[49]:.1f} ms, p99 {cuts[98]:.1f} ms, most {max(lateness):.1f} ms"
    )


def main(url=None):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for journal in ("DELETE", "WAL"):
            rates = [bare_puts(folder / f"{journal}{n}.db", journal) for n in range(3)]
            print(f"bare SQLite loop, {journal} journal: {statistics.median(rates):,.0f} puts/s")
        rates = [anyio.run(inbox_puts, url or folder / f"puts{n}.db") for n in range(3)]
        print(f"inbox, {SENDERS} senders: {statistics.median(rates):,.0f} puts/s", flush=True)
        anyio.run(waiting_sessions, url or folder / "waiting.db")


if __name__ == "__main__":
    main(*sys.argv[1:])
