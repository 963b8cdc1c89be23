from collections import Counter

from msgspec import Struct, field


class Tally(Struct):
    """A step is one changed line, or one block of added or removed lines."""

    commits: int = 0
    steps: int = 0
    typed: int = 0
    shown: Counter[str] = field(default_factory=Counter)
    right: Counter[str] = field(default_factory=Counter)
    """Suggestions, by their pattern."""

    @property
    def saved(self) -> float:
        return 1 - self.typed / self.steps if self.steps else 0.0

    @property
    def precision(self) -> float:
        return self.right.total() / self.shown.total() if self.shown else 0.0

    def add(self, other: "Tally") -> None:
        self.commits += other.commits
        self.steps += other.steps
        self.typed += other.typed
        self.shown += other.shown
        self.right += other.right
