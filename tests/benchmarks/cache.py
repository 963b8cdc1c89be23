"""How fast a cached or rebased suggestion is, and how many survive what the user does meanwhile.

Each trial proposes one edit in a Python file of 2,000 lines, and then the user does something that
leaves it valid. It survives if it is served again, without its provider, and still gives the right
text. The baseline for speed is a fresh search by a provider that does no work at all.
"""

import argparse
import random
import re
import statistics
import time
from collections import Counter, defaultdict
from pathlib import Path

import anyio

from reactor import Edit, Proposal, open_session

SOURCE = "".join(Path(argparse.__file__).read_text().splitlines(keepends=True)[:2_000])
WORDS = list(re.finditer(r"(?<= )[a-z_]{6,}(?= = )", SOURCE))
NEW = "replacement"
TRIALS = 200


def type_at(document, offset, keys):
    for at, key in enumerate(keys, offset):
        document.replace(at, at, key)


def move_cursor(document, word, chance):
    document.select(chance.randrange(len(SOURCE)))
    return lambda text: text


def type_elsewhere(document, word, chance):
    other = chance.choice([other for other in WORDS if other is not word])
    type_at(document, other.end(), "_two")
    at = other.end() + (len(NEW) - len(word[0])) * (other.start() > word.start())
    return lambda text: text[:at] + "_two" + text[at:]


def type_on_its_line(document, word, chance):
    type_at(document, word.end() + 3, "not ")
    at = word.start() + len(NEW) + 3
    return lambda text: text[:at] + "not " + text[at:]


def type_its_start(document, word, chance):
    document.replace(*word.span(), "")
    typed = chance.randrange(1, len(NEW))
    type_at(document, word.start(), NEW[:typed] + "q")
    document.replace(word.start() + typed, word.start() + typed + 1, "")
    return lambda text: text


def reformat(document, word, chance):
    def formatted(text):
        return text.replace("'", '"').replace(", ", ",  ")

    document.set_text(formatted(SOURCE))
    return formatted


async def trial(action, chance, timings):
    word, calls = chance.choice(WORDS), []
    edit = Edit.replace(*word.span(), NEW)

    def provider(request):
        calls.append(request)
        return [Proposal(request.active, edit)] if len(calls) == 1 else []

    async def timed_ask(kind):
        began = time.perf_counter()
        suggestion = await nes.ask(document)
        elapsed = 1000 * (time.perf_counter() - began)
        timings[kind if suggestion else "lost, searched anew"].append(elapsed)
        return suggestion

    async with open_session(providers=[provider]) as nes:
        document = nes.open("file:///sample.py", SOURCE)
        assert await timed_ask("fresh search")
        expected = action(document, word, chance)(edit.apply(SOURCE))
        again = await timed_ask("cached" if action is move_cursor else "rebased")
        return bool(again and nes.accept(again) and document.text.value == expected)


async def main():
    chance, timings, survived = random.Random(1), defaultdict(list), Counter()
    actions = [move_cursor, type_elsewhere, type_on_its_line, type_its_start, reformat]
    for action in actions:
        for _ in range(TRIALS):
            survived[action.__name__] += await trial(action, chance, timings)
        print(f"{action.__name__:18} {survived[action.__name__] / TRIALS:6.1%} survive")
    for kind, times in timings.items():
        cuts = statistics.quantiles(times, n=20)
        print(f"{kind:20} p50 {cuts[9]:.2f} ms, p95 {cuts[18]:.2f} ms")


if __name__ == "__main__":
    anyio.run(main)
