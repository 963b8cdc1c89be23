"""A new user has an empty home, an installed `reactor`, and a copy of the rename example."""

import os
import shutil
import subprocess
from pathlib import Path

_EXAMPLE = Path(__file__).parents[2] / "examples/rename/before"

STARTED = "    return sum(item.cents * item.qua"
COMPLETED = "    return sum(item.cents * item.quantity"
"""A completion of STARTED gives at least this. The example has one such line already."""


def environment(home):
    return {"HOME": str(home), "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}


def set_up(reactor, editor, home):
    subprocess.run([reactor, "setup", editor], env=environment(home), check=True)


def copy_example(home):
    project = shutil.copytree(_EXAMPLE, home / "demo")
    subprocess.run(["git", "init", "-q", project], check=True)
    return project


def is_renamed(project):
    texts = [(project / "shop" / name).read_text() for name in ("pricing.py", "checkout.py")]
    return all("calc_total" not in text and "subtotal(" in text for text in texts)
