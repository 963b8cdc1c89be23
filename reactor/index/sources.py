"""Decides which files' text may be offered in other files."""

import re
from collections.abc import Sequence
from pathlib import Path, PurePath

from reactor.project.ignores import Ignores
from reactor.project.listing import belongs_to_a_tool

_VENDORED = frozenset({"vendor", "vendored", "_vendor", "third_party", "third-party"})
_GENERATED_NAME = re.compile(r"\.(?:lock|map|min\.\w+|pb\.\w+)$|-lock\.\w+$|_pb2\.pyi?$|^go\.sum$")
_GENERATED_HEADER = re.compile(
    r"^\W+(?:.*@generated\b|.*generated\b.*\bdo not (?:edit|modify)|<?auto-?generated\b"
    r"|(?:this (?:file|code) (?:is|was|has been) )(?:auto-?|automatically )?generated\b)",
    re.IGNORECASE | re.MULTILINE,
)
_MOST_REMEMBERED = 5_000
_HEADER_LINES, _HEADER_LINE_LENGTH, _HEADER_LENGTH = 30, 200, 3_000


def is_generated(path: PurePath, text: str) -> bool:
    """Tells whether the name, or a comment near the top, says that a program wrote the file."""
    lines = text[:_HEADER_LENGTH].splitlines()[:_HEADER_LINES]
    return bool(_GENERATED_NAME.search(path.name)) or any(
        _GENERATED_HEADER.match(line.strip()[:_HEADER_LINE_LENGTH])
        for line in lines
        if "generated" in line.lower()
    )


def is_vendored(path: PurePath, roots: Sequence[PurePath]) -> bool:
    """Tells whether a file lies in a folder of copied dependencies, within one of the `roots`."""
    inside = [path.parts[len(root.parts) : -1] for root in roots if path.is_relative_to(root)]
    return not _VENDORED.isdisjoint(min(inside, key=len, default=()))


class IgnoredFiles:
    """Tells whether ignore rules name a file or a folder above it, or a tool owns such a folder.

    It reads a folder's rules once. They begin at its repository's top, or at one of the `roots`.
    """

    def __init__(self, roots: Sequence[Path]) -> None:
        self._roots = roots
        self._rules: dict[Path, Ignores | None] = {}
        self._verdicts: dict[Path, bool] = {}

    def __contains__(self, path: Path) -> bool:
        if path not in self._verdicts:
            if len(self._verdicts) > _MOST_REMEMBERED:
                self._rules, self._verdicts = {}, {}
            rules = self._rules_in(path.parent)
            self._verdicts[path] = rules is None or rules.cover(path, is_folder=False)
        return self._verdicts[path]

    def _rules_in(self, folder: Path) -> Ignores | None:
        """Gives None if the folder is itself ignored."""
        if folder not in self._rules:
            is_inside = any(folder.is_relative_to(root) for root in self._roots)
            if folder in self._roots or not is_inside:
                above: Ignores | None = Ignores.above(folder)
            elif (above := self._rules_in(folder.parent)) and above.cover(folder, is_folder=True):
                above = None
            is_ignored = above is None or (folder not in self._roots and belongs_to_a_tool(folder))
            self._rules[folder] = above.entering(folder) if above and not is_ignored else None
        return self._rules[folder]
