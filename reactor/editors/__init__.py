"""Connects editors to reactor, for `reactor setup` and `reactor doctor`. Each editor is a file."""

from reactor.editors.editor import Editor
from reactor.editors.helix import Helix
from reactor.editors.neovim import Neovim
from reactor.editors.vscode import BUILDS, VSCode


def all_editors() -> list[Editor]:
    """Returns every editor that can be set up, whether or not it is installed."""
    return [Neovim(), *map(VSCode, BUILDS), Helix()]


def editor_named(name: str) -> Editor:
    """Returns the editor of that name. `vscode` means the first of its builds that is installed."""
    name = {"nvim": "neovim", "hx": "helix", "code": "vscode"}.get(name, name)
    editors = all_editors()
    if name == "vscode":
        builds = [it for it in editors if isinstance(it, VSCode)]
        return next((it for it in builds if it.program), builds[0])
    return next(it for it in editors if it.name == name)
