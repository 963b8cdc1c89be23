from msgspec import Struct

from reactor.text import Edit

ESTABLISHED = 0.95
"""Only edits that scopes and imports establish are this sure."""


class Candidate(Struct, frozen=True):
    """An edit that one of the predictor's rules proposes.

    Attributes:
        rule: Names the rule, the same in every request, such as "rename total to amount".
        age: That of the newest example of the rule.
    """

    uri: str
    edit: Edit
    rule: str
    explanation: str
    confidence: float
    age: int
