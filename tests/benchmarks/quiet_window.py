"""100,000 sessions waiting at once: our operators against `group_by_until` with `debounce`.

    python tests/benchmarks/quiet_window.py [SESSIONS]

Each session sends one message, or three, and all are waiting before the first is due. Each
contender runs in its own process, in virtual time. Memory is the growth of that process's peak.
"""

import resource
import subprocess
import sys
import time
from itertools import product

from reactivex import Subject
from reactivex import operators as ops

from reactor.chat.message import Message
from reactor.chat.operator import debounce_messages
from reactor.streams import buffer_until_quiet
from reactor.testing import VirtualScheduler

QUIET = 15
WORDS = ("Hola", "quiero ordenar", "un cheesecake")
PER_MILLISECOND = 100


def session_of(message):
    return message.session


def stock(source):
    return source.pipe(
        ops.group_by_until(session_of, None, lambda group: group.pipe(ops.debounce(QUIET))),
        ops.flat_map(lambda group: group.pipe(ops.to_list())),
    )


CONTENDERS = {
    "buffer_until_quiet": buffer_until_quiet(QUIET, key=session_of),
    "debounce_messages": debounce_messages(QUIET),
    "group_by_until": stock,
}


def peak_megabytes():
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def measure(name, sessions, each):
    clock, source, sizes = VirtualScheduler(), Subject(), []
    source.pipe(CONTENDERS[name]).subscribe(
        lambda batch: sizes.append(len(getattr(batch, "messages", batch))), scheduler=clock
    )
    empty = peak_megabytes()
    names = [f"52155{number:08}" for number in range(sessions)]
    messages = [Message(session=n, id=word, text=word) for word in WORDS[:each] for n in names]
    loaded, start = peak_megabytes(), time.process_time()
    for number, message in enumerate(messages):
        source.on_next(message)
        if number % PER_MILLISECOND == 0:
            clock.advance(0.001)
    clock.advance(QUIET)
    seconds, peak = time.process_time() - start, peak_megabytes()
    assert sizes == [each] * sessions
    print(f"{name:<20}{each:>9}{seconds:>9.2f} s{peak - loaded:>7.0f} MB{peak - empty:>12.0f} MB")


if __name__ == "__main__":
    count = sys.argv[1] if sys.argv[1:] else "100000"
    if sys.argv[2:]:
        measure(sys.argv[2], int(count), int(sys.argv[3]))
    else:
        print(f"{'':<20}{'messages':>9}{'CPU':>11}{'memory':>10}{'with messages':>15}", flush=True)
        for each, contender in product("13", CONTENDERS):
            subprocess.run([sys.executable, __file__, count, contender, each], check=True)
