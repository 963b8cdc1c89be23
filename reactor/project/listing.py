"""What git and a pair of folders have in common: some files, and what a few of them once held."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct

_TOOL_FOLDERS = {".git", ".hg", ".jj", ".svn", "__pycache__", "node_modules"}


class Listing(Struct, frozen=True):
    """Names a project's files, and says how they differ from an earlier state.

    Attributes:
        gone: What each file held that is no longer at its path, unless it is in `moved`.
        new: The paths to which one that is gone may have been moved.
        unreadable: Why a file is to be skipped, whatever is on disk.
        staged: The bytes that count in place of those on disk.
    """

    root: Path
    paths: Sequence[str]
    earlier: Mapping[str, bytes]
    gone: Mapping[str, bytes]
    new: Sequence[str]
    moved: Mapping[str, str] = {}
    unreadable: Mapping[str, str] = {}
    staged: Mapping[str, bytes] = {}
    outside_checkout: int = 0


def belongs_to_a_tool(folder: Path) -> bool:
    """Version control, caches and installed packages, which nobody edits by hand."""
    return folder.name in _TOOL_FOLDERS or any(
        os.path.lexists(folder / mark) for mark in ("pyvenv.cfg", "CACHEDIR.TAG")
    )
