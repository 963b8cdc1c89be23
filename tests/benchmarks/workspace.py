"""Whether a workspace of 5,000 files delays the first suggestion.

Each trial starts `reactor lsp`, opens a file, renames a function, and asks at once, while the index
is still being built. The baseline is the same with a workspace of that one file. The files are cut
from the standard library. Memory is read from /proc, where there is one.
"""

import argparse
import itertools
import statistics
import sys
import sysconfig
import tempfile
import time
from collections import defaultdict
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.editor import PipedEditor

CART = "def cart_total(items):\n    return sum(items)\n\n\nprint(cart_total([1]))\n"
TILL = "from cart import cart_total\n\nprint(cart_total([2]))\n"
PLUG_IN = {"experimental": {"crossFileEdits": True, "unopenedFileEdits": True}}
LINES_IN_A_FILE = 200


def fill(root, count):
    """The one caller lies deepest, so it is the last file to be indexed."""
    sources = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    lines = itertools.cycle([it for path in sources for it in path.read_bytes().splitlines(True)])
    for number in range(count - 2):
        path = root / f"package{number // 250}/part{number // 25}/module{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"".join(itertools.islice(lines, LINES_IN_A_FILE)))
    (root / "a/b/c").mkdir(parents=True)
    (root / "a/b/c/till.py").write_text(TILL)


def trial(root, follow):
    started, cart = time.perf_counter(), (root / "cart.py").as_uri()

    def since(start):
        return 1000 * (time.perf_counter() - start)

    def edits():
        return editor.reply(editor.ask(cart))["result"]["edits"]

    with PipedEditor() as editor:
        hello = {"capabilities": PLUG_IN, "rootUri": root.as_uri()}
        editor.reply(editor.request("initialize", hello))
        greeted = time.perf_counter()
        editor.notify("initialized", {})
        editor.open(cart, CART)
        editor.replace(cart, "cart_total", "amount")
        [edit] = edits()
        yield "launch to first suggestion, ms", since(started)
        yield "greeting to first suggestion, ms", since(greeted)
        if not follow:
            return
        editor.accept(edit)
        while True:
            asked = time.perf_counter()
            if edits():
                break
            yield "an answer while indexing, ms", since(asked)
            time.sleep(0.2)
        yield "launch to a suggestion in the last file, ms", since(started)
        editor.replace(cart, "items", "self")
        editor.replace(cart, "sum", "max")
        editor.replace(cart, "return", "yield")
        asked = time.perf_counter()
        edits()
        yield "an answer after three common words changed, ms", since(asked)
        if (status := Path(f"/proc/{editor.process.pid}/status")).exists():
            yield "peak memory, MB", int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=5_000)
    parser.add_argument("--trials", type=int, default=11)
    options = parser.parse_args()
    figures = defaultdict(list)
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as many:
        roots = {1: Path(one), options.files: Path(many)}
        fill(Path(many), options.files)
        for number, (count, root) in itertools.product(range(options.trials), roots.items()):
            (root / "cart.py").write_text(CART)
            (root / ".gitignore").write_text("*.log\nbuild/\n/dist\n")
            for name, value in trial(root, follow=count > 1 and number == 0):
                figures[name, count].append(value)
    for (name, count), values in sorted(figures.items()):
        spread = f"({min(values):.0f} to {max(values):.0f})" if len(values) > 1 else ""
        print(f"{name:48} {count:6} files {statistics.median(values):8.0f} {spread}")


if __name__ == "__main__":
    main()
