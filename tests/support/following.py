"""Acts out marked sources: `[[old|new]]` is typed, `<<old|new>>` must follow, and nothing else."""

import re
from textwrap import dedent

from support.desk import Desk

_TYPED = re.compile(r"\[\[([^|\[]*(?:\[[^|]*)??)\|(.*?)\]\](?!\])", re.DOTALL)
_FOLLOWS = re.compile(r"<<([^|]*)\|(.*?)>>(?!>)", re.DOTALL)


def begun(files, line_end="\n", **options):
    """Opens the files, and types their marked edits in order."""
    desk = Desk(**options)
    sources = {path: _FOLLOWS.sub(r"\1", tidy(it, line_end)) for path, it in files.items()}
    for path, source in sources.items():
        desk.open(path, _TYPED.sub(r"\1", source))
    for path, source in sources.items():
        for found in _TYPED.finditer(source):
            at = len(_TYPED.sub(r"\2", source[: found.start()]))
            desk[path].replace(at, at + len(found[1]), "")
            for key in re.findall(r"\r\n|.", found[2], re.DOTALL):
                desk[path].replace(at, at, key)
                at += len(key)
    return desk


def follows(files):
    """Asserts that Tab leads to the marked result, with either kind of line end."""
    for line_end in ("\n", "\r\n"):
        desk = begun(files, line_end)
        desk.accept_all()
        for path, source in files.items():
            wanted = _TYPED.sub(r"\2", _FOLLOWS.sub(r"\2", tidy(source, line_end)))
            assert desk.text(path) == wanted, f"{path} became:\n{desk.text(path)}"


def tidy(source, line_end):
    return (dedent(source).strip("\n") + "\n").replace("\n", line_end)
