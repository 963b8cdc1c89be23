"""What it costs to index a workspace for completions, and what that does to the keys meanwhile.

It starts `reactor lsp` on a folder, and types ten keys a second until the index is built. Then it
goes on typing, which is the baseline. The files are cut from the standard library. Memory is read
from /proc.
"""

import argparse
import itertools
import statistics
import sys
import tempfile
import time
from pathlib import Path

from workspace import fill

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.editor import PipedEditor, framed, position

CAPABILITIES = {"textDocument": {"inlineCompletion": {}}, "window": {"workDoneProgress": True}}
TYPED = "def area(self, other):\n    if other is None:\n        raise ValueError('no shape')\n\n"


def measure(root, pause):
    uri, keys = (root / "package1/part10/new.py").as_uri(), itertools.cycle(TYPED)

    def press():
        time.sleep(pause)
        asked, end = time.perf_counter(), len(editor.texts[uri])
        editor.change(uri, (end, end, next(keys)))
        params = {
            "textDocument": editor.identify(uri),
            "position": position(editor.texts[uri], end + 1),
            "context": {"triggerKind": 1},
        }
        editor.reply(editor.request("textDocument/inlineCompletion", params))
        return 1000 * (time.perf_counter() - asked)

    with PipedEditor(seconds=600) as editor:
        started = time.perf_counter()
        hello = {"capabilities": CAPABILITIES, "rootUri": root.as_uri()}
        editor.reply(editor.request("initialize", hello))
        print(f"  initialize is answered after {1000 * (time.perf_counter() - started):.0f} ms")
        editor.notify("initialized", {})
        editor.open(uri, "")
        editor.write(framed(id=editor.reply("window/workDoneProgress/create")["id"], result=None))
        during, progress = [], {}
        while progress.get("kind") != "end":
            during.append(press())
            progress = editor.unread.get("$/progress", {}).get("params", {}).get("value", {})
        print(f"  {progress['message']} indexed after {time.perf_counter() - started:.1f} s")
        for name, times in (("meanwhile", during), ("afterwards", [press() for _ in TYPED])):
            print(
                f"  a key {name}: median {statistics.median(times):.1f} ms, most {max(times):.0f}"
            )
        status = Path(f"/proc/{editor.process.pid}/status").read_text()
        print(f"  peak memory: {int(status.split('VmHWM:')[1].split()[0]) // 1024} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=int, nargs="*", default=[5_000, 50_000])
    parser.add_argument("--pause", type=float, default=0.1, help="seconds between keys")
    options = parser.parse_args()
    for count in options.files:
        with tempfile.TemporaryDirectory() as root:
            fill(Path(root), count)
            print(f"{count:,} files")
            measure(Path(root), options.pause)


if __name__ == "__main__":
    main()
