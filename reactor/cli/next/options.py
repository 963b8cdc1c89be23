from pathlib import Path

from msgspec import Struct

CERTAIN = 0.95  # only edits that scopes and imports establish reach this
LIKELY = 0.5


class Options(Struct, frozen=True):
    path: Path | None
    since: str
    apply: bool
    interactive: bool
    check: bool
    json: bool
    min_confidence: float | None

    @property
    def confidence_to_show(self) -> float:
        return LIKELY if self.min_confidence is None else self.min_confidence

    @property
    def confidence_to_take(self) -> float:
        """The bar for edits that nobody looks at before they are made."""
        return CERTAIN if self.min_confidence is None else self.min_confidence
