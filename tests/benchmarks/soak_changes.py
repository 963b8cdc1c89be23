"""Whether memory stays flat over a million changes in one session, in virtual time.

A simulated programmer renames variables key by key, each time to a name never used before, and
writes new lines. They ask now and then, and accept, reject or ignore the answer. After every 100
edits the oldest document closes, and another opens under a new URI. `--scale 10` makes the
documents ten times as long and keeps ten times as many open.
"""

import argparse
import gc
import random
import re
import resource
import sys
import time
from collections import deque
from itertools import count

from reactor import Session
from reactor.testing import VirtualScheduler

FUNCTIONS, OPEN_DOCUMENTS, EDITS_IN_A_DOCUMENT, REPORTS = 30, 10, 100, 10
TEMPLATES = {
    "py": "def step{n}(items):\n    v{n} = len(items)\n    log(v{n})\n    return v{n}\n\n\n",
    "ts": "function step{n}(items) {{\n  const v{n} = items.length;\n  return v{n};\n}}\n\n",
    "go": "func step{n}(items []int) int {{\n\tv{n} := len(items)\n\treturn v{n}\n}}\n\n",
}
DECLARED = re.compile(r"\b\w+(?= :?= )")


class Programmer:
    def __init__(self, scale):
        self.clock = VirtualScheduler()
        self.session = Session(self.clock)
        self.changes, self.ask_times = 0, deque(maxlen=1_000)
        self._chance, self._numbers, self._scale = random.Random(1), count(), scale
        self._documents = deque(self._open() for _ in range(OPEN_DOCUMENTS * scale))

    def work_on_a_document(self):
        self._documents.popleft().close()
        self._documents.append(document := self._open())
        for _ in range(EDITS_IN_A_DOCUMENT):
            self._edit(document if self._chance.random() < 0.9 else self._documents[0])

    def _open(self):
        extension = self._chance.choice(list(TEMPLATES))
        functions = (
            TEMPLATES[extension].format(n=next(self._numbers))
            for _ in range(FUNCTIONS * self._scale)
        )
        uri = f"file:///soak/module{next(self._numbers)}.{extension}"
        document = self.session.open(uri, "".join(functions))
        document.changes.subscribe(self._count)
        return document

    def _count(self, _):
        self.changes += 1

    def _edit(self, document):
        text, name = document.text.value, f"amount_{next(self._numbers)}"
        word = DECLARED.search(text, self._chance.randrange(len(text))) or DECLARED.search(text)
        start, end = word.span()
        if self._chance.random() < 0.7:
            document.replace(start, end, "")
            self._type(document, start, name)
        else:
            self._type(document, text.index("\n", end), f"\n{text[start - 1] * 4}log({name})")
        if self._chance.random() < 0.1:
            self._ask()

    def _type(self, document, offset, keys):
        for at, key in enumerate(keys, offset):
            self.clock.advance(0.1)
            document.replace(at, at, key)

    def _ask(self):
        answers, began = [], time.process_time()
        self.session.ask().subscribe(answers.append)
        self.clock.advance(2)
        self.ask_times.append(time.process_time() - began)
        (suggestion,), luck = answers, self._chance.random()
        if suggestion and luck < 0.5:
            self.session.accept(suggestion)
            self._ask()
        elif suggestion and luck < 0.75:
            self.session.reject(suggestion)


def report(programmer, seconds):
    gc.collect()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    asks = sorted(programmer.ask_times)
    print(
        f"{programmer.changes:9,} {megabytes:8.1f} {sys.getallocatedblocks():9,} {seconds:7.1f}"
        f" {1000 * asks[len(asks) // 2]:11.1f} {1000 * asks[len(asks) * 95 // 100]:7.1f}",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--changes", type=int, default=1_000_000)
    parser.add_argument("--scale", type=int, default=1)
    options = parser.parse_args()
    programmer = Programmer(options.scale)
    print("  changes  peak MB    blocks   CPU s  ask p50 ms  p95 ms")
    for part in range(1, REPORTS + 1):
        while programmer.changes < options.changes * part / REPORTS:
            programmer.work_on_a_document()
        report(programmer, time.process_time())
    print(programmer.session.metrics().outcomes)


if __name__ == "__main__":
    main()
