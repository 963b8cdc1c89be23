from msgspec import Struct

from reactor.text import Edit, Text


class Suggestion(Struct, frozen=True):
    """An edit that a provider proposes. The pipeline fills in `provider`, `id` and `base`.

    Attributes:
        uri: The document to edit.
        edit: At offsets in that document's text as the request had it.
        confidence: The chance, from 0 to 1, that the user wants it.
        explanation: A few words for the user.
        rule: Suggestions with the same rule stand and fall together: two rejects silence them.
        cause: The id of the newest edit that taught the rule. A newer one ends the silence.
        provider: The name of its provider.
        id: Stays the same when the suggestion is rebased.
        base: The text that `edit` applies to.
    """

    uri: str
    edit: Edit
    confidence: float = 1.0
    explanation: str = ""
    rule: str = ""
    cause: int = 0
    provider: str = ""
    id: int = 0
    base: Text = Text()

    def __post_init__(self) -> None:
        if not 0 <= self.confidence <= 1:
            raise ValueError(f"confidence must be from 0 to 1, not {self.confidence!r}")

    def __repr__(self) -> str:
        return (
            f"Suggestion({self.uri!r}, {self.edit!r}, {self.confidence:.2f}, {self.explanation!r})"
        )
