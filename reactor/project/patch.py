"""Patches in git's format. They are bytes, and only a line feed ends a line."""

import io
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from rapidfuzz.distance import Levenshtein, Opcode

from reactor.project.errors import ProjectError
from reactor.project.git import work_tree_of

_CONTEXT = 3
_NEEDS_ESCAPE = re.compile(rb'["\\\x00-\x1f\x7f]')


def patch_base(root: Path, standing_in: Path) -> Path:
    """The folder that `git apply` counts paths from, or `root` if it cannot reach `root`."""
    try:
        base = work_tree_of(standing_in)
    except ProjectError:
        base = standing_in
    return base if root.is_relative_to(base) else root


def unified_patch(path: str, before: bytes, after: bytes) -> bytes:
    if before == after:
        return b""
    old, new = io.BytesIO(before).readlines(), io.BytesIO(after).readlines()
    a, b = _quoted(f"a/{path}"), _quoted(f"b/{path}")
    end = b"\t" if " " in path else b""
    parts = [b"diff --git %b %b\n--- %b%b\n+++ %b%b\n" % (a, b, a, end, b, end)]
    for changes in _neighbouring_changes(old, new):
        parts += _hunk(changes, old, new)
    return b"".join(parts)


def _neighbouring_changes(old: Sequence[bytes], new: Sequence[bytes]) -> list[list[Opcode]]:
    groups: list[list[Opcode]] = []
    for change in Levenshtein.opcodes(old, new):
        if change.tag == "equal":
            continue
        if not groups or change.src_start - groups[-1][-1].src_end > 2 * _CONTEXT:
            groups.append([])
        groups[-1].append(change)
    return groups


def _hunk(changes: list[Opcode], old: Sequence[bytes], new: Sequence[bytes]) -> Iterator[bytes]:
    first, last = changes[0], changes[-1]
    above, below = min(_CONTEXT, first.src_start), min(_CONTEXT, len(old) - last.src_end)
    yield b"@@ -%b +%b @@\n" % (
        _span(first.src_start - above, last.src_end + below),
        _span(first.dest_start - above, last.dest_end + below),
    )
    line = first.src_start - above
    for change in changes:
        yield from _marked(b" ", old[line : change.src_start])
        yield from _marked(b"-", old[change.src_start : change.src_end])
        yield from _marked(b"+", new[change.dest_start : change.dest_end])
        line = change.src_end
    yield from _marked(b" ", old[line : line + below])


def _span(start: int, end: int) -> bytes:
    return b"%d,%d" % (start + 1 if end > start else start, end - start)


def _marked(sign: bytes, lines: Sequence[bytes]) -> Iterator[bytes]:
    for line in lines:
        yield sign + line + (b"" if line.endswith(b"\n") else b"\n\\ No newline at end of file\n")


def _quoted(path: str) -> bytes:
    name, escapes = _NEEDS_ESCAPE.subn(lambda match: b"\\%03o" % ord(match[0]), os.fsencode(path))
    return b'"%b"' % name if escapes else name
