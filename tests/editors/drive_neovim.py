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
from support.newcomer import COMPLETED, STARTED, copy_example, is_renamed, set_up

# Neovim must find reactor by what setup wrote, and not on the PATH.
ONLY_GIT = f"vim.env.PATH = {json.dumps(str(Path(shutil.which('git')).parent))}\n"


def take_a_completion(nvim):
    nvim.press(":edit shop/pricing.py<CR>", "Go<CR><CR>def weight(items):<CR><C-u>")
    nvim.press(STARTED[:-1], STARTED[-1])
    nvim.wait_until(f"select(2, screen():gsub(vim.pesc('{COMPLETED}'), '')) == 2")
    assert nvim.text.endswith(f"{STARTED}\n"), nvim.text
    nvim.press("<Tab>", "<Esc>")
    assert nvim.text.count(COMPLETED) == 2, nvim.text
    print("ok: Tab took a completion")


def take_a_rename(nvim, project):
    nvim.press("4G0wcwsubtotal<Esc>")
    for _ in range(6):  # Each of three places takes a jump and an accept.
        nvim.wait_until("screen():find('Tab ', 1, true) ~= nil")
        nvim.press("<Tab>")
    nvim.press(":wall<CR>")
    assert is_renamed(project), nvim.screen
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
