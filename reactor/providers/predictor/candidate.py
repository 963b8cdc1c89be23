from collections.abc import Mapping

from msgspec import Struct

from reactor.text import Edit

Features = dict[str, float]

ESTABLISHED = 0.95
"""Only edits that scopes and imports establish are this sure."""

REFACTORINGS = {
    "parameter": "addParameter",
    "type": "typeChange",
    "null check": "nullCheck",
    **{
        kind: kind
        for kind in ("implementation", "add import", "remove import", "unused", "bracket")
    },
}
"""The kinds, other than renames, that a rule finds from the syntax; and their public patterns."""


class Candidate(Struct, frozen=True):
    """An edit that one of the predictor's rules proposes.

    Attributes:
        rule: Names the rule, the same in every request, such as "rename total to amount".
        confidence: The rule's own estimate. The ranker starts from it.
        age: That of the newest example of the rule.
        kind: One of a few fixed names for the sort of rule, such as "rename" or "unused import".
        evidence: Named numbers, from which the ranker learns when the rule is right.
        example: Tells apart the examples within one edit, such as those of several cursors.
    """

    uri: str
    edit: Edit
    rule: str
    explanation: str
    confidence: float
    age: int
    kind: str = "rename"
    evidence: Mapping[str, float] = {}
    example: int = 0

    @property
    def pattern(self) -> str:
        return REFACTORINGS.get(self.kind, self.kind)
