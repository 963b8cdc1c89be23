"""What git and a pair of folders have in common: some files, and what a few of them once held."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct

_TOOL_FOLDERS = {".git", ".hg", ".jj", ".svn", "__pycache__", "node_modules"}


class Listing(Struct, frozen=True):
    root: Path
    paths: Sequence[str]
    earlier: Mapping[str, bytes]
    conflicted: frozenset[str] = frozenset()


def belongs_to_a_tool(folder: Path) -> bool:
    """Version control, caches and installed packages, which nobody edits by hand."""
    return folder.name in _TOOL_FOLDERS or any(
        os.path.lexists(folder / mark) for mark in ("pyvenv.cfg", "CACHEDIR.TAG")
    )
