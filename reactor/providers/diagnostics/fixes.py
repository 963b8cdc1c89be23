"""Which diagnostics matter now, and which of their fixes to propose."""

import re
from collections.abc import Iterable

from msgspec import Struct

from reactor.nes import Proposal, Request
from reactor.text import Edit, compose
from reactor.workspace import Snapshot

_RECENT_EDITS = 3
_NEARBY_LINES = 3
_MOST_DIAGNOSTICS = 5
_CLEAR_CHOICE, _ONE_OF_SEVERAL = 0.75, 0.55

_SILENCING_TITLE = re.compile(r"(?:^|: )(?:disable|ignore|suppress)\b", re.IGNORECASE)
_SILENCING_CODE = re.compile(
    r"\bno(?:qa|lint)\b|(?:#|//|/\*)\s*@?[\w-]+[:-] ?(?:ignore|disable|expect-error|nocheck)\b"
    r"|#!?\[(?:allow|expect)\(|@SuppressWarnings",
    re.IGNORECASE,
)


class _Titled(Struct, frozen=True):
    title: str
    edit: Edit


class Fix(_Titled, frozen=True, kw_only=True):
    """One way to mend a diagnostic: a `title`, and an `edit` in the same document."""

    preferred: bool = False


class _Fault(Struct, frozen=True):
    start: int
    end: int
    fixes: tuple[Fix, ...]


class Diagnostic(_Fault, frozen=True, kw_only=True):
    """A fault from offset `start` up to `end`, and its `fixes`. `unused` marks unused code."""

    unused: bool = False


class Focus(Struct, frozen=True):
    """The active document, and the spans in it that were edited last, newest first."""

    document: Snapshot
    spans: tuple[tuple[int, int], ...]

    @staticmethod
    def of(request: Request) -> "Focus | None":
        if request.active is None:
            return None
        document = request.documents[request.active]
        spans = []
        for meant in reversed(document.history.edits[-_RECENT_EDITS:]):
            moved = compose(document.history.edits_after(meant) or ()).map_offset
            spans += [(moved(start), moved(end)) for _, start, end in meant.edit.placed()]
        return Focus(document, tuple(spans)) if spans else None

    def nearest(self, diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
        near = [
            diagnostic
            for diagnostic in diagnostics
            if self._lines_away(diagnostic) <= _NEARBY_LINES and not self._is_too_soon(diagnostic)
        ]
        return sorted(near, key=self._lines_away)[:_MOST_DIAGNOSTICS]

    def proposal(self, diagnostic: Diagnostic) -> Proposal | None:
        """The best of a diagnostic's fixes, if any mends it and does not merely hide it."""
        fixes = [fix for fix in diagnostic.fixes if fix.edit and not self._silences(fix)]
        choices = [fix for fix in fixes if fix.preferred] or fixes
        if not choices:
            return None
        best = choices[0]
        return Proposal(
            self.document.uri,
            best.edit,
            confidence=_CLEAR_CHOICE if len(choices) == 1 else _ONE_OF_SEVERAL,
            explanation=best.title,
            pattern="quickFix",
            rule=f"fix {best.title}",
        )

    def _lines_away(self, diagnostic: Diagnostic) -> int:
        line_at = self.document.text.line_at
        first, last = line_at(diagnostic.start), line_at(diagnostic.end)
        return min(max(first - line_at(end), line_at(start) - last, 0) for start, end in self.spans)

    def _is_too_soon(self, diagnostic: Diagnostic) -> bool:
        """What has just been written is unused only because its use comes next."""
        return diagnostic.unused and any(
            start < diagnostic.end and diagnostic.start < end for start, end in self.spans
        )

    def _silences(self, fix: Fix) -> bool:
        text = self.document.text.value
        return bool(_SILENCING_TITLE.search(fix.title)) or any(
            len(_SILENCING_CODE.findall(part.text))
            > len(_SILENCING_CODE.findall(text, part.start, part.end))
            for part in fix.edit.replacements
        )
