"""Takes a new user from `reactor setup helix` to a completion and a rename, in real Helix.

    PYTHONPATH=tests python tests/editors/drive_helix.py REACTOR

REACTOR is an installed `reactor`. `hx` and `tmux` must be on the PATH.
"""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from support.newcomer import COMPLETED, STARTED, copy_example, environment, is_renamed, set_up

PATIENCE = 30


class Helix:
    def __init__(self, home, project):
        self._home = home
        self._tmux("new-session", "-d", "-x120", "-y40", "-c", project, "hx", "shop/pricing.py")

    def close(self):
        self._tmux("kill-server")

    def press(self, *keys):
        for key in keys:
            self._tmux("send-keys", key)

    def type(self, text):
        for character in text:
            self._tmux("send-keys", "-l", character)

    def leave_insert_mode(self):
        self.press("Escape")
        self.wait_for(" NOR ")  # A key that follows at once would be read with Alt.

    def wait_for(self, text, times=1, pressing=()):
        deadline = time.monotonic() + PATIENCE
        while (screen := self._tmux("capture-pane", "-p")).count(text) < times:
            assert time.monotonic() < deadline, f"never shown: {text}\n{screen}"
            self.press(*pressing)

    def _tmux(self, *arguments):
        command = ["tmux", "-S", self._home / "tmux", *arguments]
        return subprocess.check_output(command, env=environment(self._home), text=True)


def take_a_completion(helix):
    helix.wait_for("def calc_total")
    helix.wait_for("No code actions", pressing=["Tab"])  # Until then, the server is starting.
    helix.type("geo")
    helix.press("C-u", "Enter")
    helix.type("def weight(items):")
    helix.press("Enter")
    helix.type(STARTED.lstrip())
    helix.press("C-x")  # Helix does not ask about keys that come while it awaits an answer.
    helix.wait_for("quantity for", times=2)
    helix.press("Tab", "Enter")
    helix.leave_insert_mode()
    helix.wait_for(COMPLETED, times=2)
    print("ok: Tab took a completion from the menu")


def take_a_rename(helix, project):
    helix.type("4Gwwcsubtotal")
    helix.leave_insert_mode()
    for action, result in [
        ("Apply on line 9", "if subtotal(items)"),
        ("Go to checkout.py", "def amount_due"),
        ("Apply on line 1", "import subtotal"),
        ("Apply on line 5", "return subtotal(cart"),
    ]:
        helix.wait_for("rename calc_total to subtotal")
        helix.press("Tab")
        helix.wait_for(action)
        helix.press("Enter")
        helix.wait_for(result)
    helix.type(":wa")
    helix.press("Enter")
    helix.wait_for("written")
    assert is_renamed(project)
    print("ok: Tab and Enter took a rename across two files")


def main(reactor):
    with TemporaryDirectory() as folder:
        home = Path(folder)
        set_up(reactor, "helix", home)
        project = copy_example(home)
        helix = Helix(home, project)
        try:
            take_a_completion(helix)
            take_a_rename(helix, project)
        finally:
            helix.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
