from collections.abc import Mapping

from msgspec import Struct

from reactor.text import Edit

ESTABLISHED = 0.95
"""Only edits that scopes and imports establish are this sure."""


class Candidate(Struct, frozen=True):
    """An edit that one of the predictor's rules proposes.

    Attributes:
        rule: Names the rule, the same in every request, such as "rename total to amount".
        confidence: The rule's own estimate. The ranker starts from it.
        age: That of the newest example of the rule.
        kind: One of a few fixed names for the sort of rule, such as "rename" or "unused import".
        evidence: Named numbers, from which the ranker learns when the rule is right.
    """

    uri: str
    edit: Edit
    rule: str
    explanation: str
    confidence: float
    age: int
    kind: str = "rename"
    evidence: Mapping[str, float] = {}
