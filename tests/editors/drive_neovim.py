"""Takes a new user from `reactor setup neovim` to a completion and a rename, in real Neovim.

    PYTHONPATH=tests python tests/editors/drive_neovim.py REACTOR [INIT]

REACTOR is an installed `reactor`. INIT is the user's init.lua, such as one that loads lazy.nvim.
"""

import json
import shutil
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from support.neovim import PROBES, Neovim
from support.newcomer import FINISHED, STARTED, copy_example, set_up

# Neovim must find reactor by what setup wrote, and not on the PATH.
ONLY_GIT = f"vim.env.PATH = {json.dumps(str(Path(shutil.which('git')).parent))}\n"


def take_a_completion(nvim):
    nvim.press(":edit shop/pricing.py<CR>", "Go<CR><CR>def weight(items):<CR><C-u>")
    nvim.press(*STARTED)
    nvim.wait_until(f"select(2, screen():gsub(vim.pesc('{FINISHED}'), '')) == 2")
    assert nvim.text.endswith(f"{STARTED}\n"), nvim.text
    nvim.press("<Tab>", "<Esc>")
    assert nvim.text.count(FINISHED) == 2, nvim.text
    print("ok: Tab took a completion")


def take_a_rename(nvim, project):
    nvim.press("4Gwcwsubtotal<Esc>")
    for _ in range(6):  # Each of three places takes a jump and an accept.
        nvim.wait_until("screen():find('Tab ', 1, true) ~= nil")
        nvim.press("<Tab>")
    nvim.press(":wall<CR>")
    for name in ("pricing.py", "checkout.py"):
        text = (project / "shop" / name).read_text()
        assert "calc_total" not in text and "subtotal(" in text, text
    print("ok: Tab took a rename across two files")


def main(reactor, init=None):
    with TemporaryDirectory() as folder:
        home = Path(folder)
        set_up(reactor, "neovim", home)
        project = copy_example(home)
        own = Path(init).read_text() if init else ""
        with closing(Neovim(project, home, PROBES + ONLY_GIT + own)) as nvim:
            take_a_completion(nvim)
            take_a_rename(nvim, project)


if __name__ == "__main__":
    main(*sys.argv[1:])
