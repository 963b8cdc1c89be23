"""What a provider is asked."""

from collections.abc import Mapping

from msgspec import Struct

from reactor.workspace import MeantEdit, Snapshot


class Verdict(Struct, frozen=True):
    """What the user did with one suggestion, after `serial` changes."""

    rule: str
    accepted: bool
    serial: int
    pattern: str = ""


class Request(Struct, frozen=True, kw_only=True):
    """The workspace at one moment. It holds no secret file.

    Attributes:
        documents: The open documents, by URI, and those in `unopened`.
        active: The URI of the document that the user is in, if any.
        history: The last edits in all documents, oldest first, with the one in progress.
        verdicts: The user's last accepts and rejects, oldest first.
        time: When it was asked, on the scheduler's clock.
        cross_file: Whether an edit in another document than the active one can be shown.
        exhaustive: Whether every edit is wanted, and not just the next few.
        unopened: The documents that were read from disk, if the provider `sees_unopened`.
    """

    documents: Mapping[str, Snapshot]
    active: str | None
    history: tuple[MeantEdit, ...]
    verdicts: tuple[Verdict, ...] = ()
    time: float = 0.0
    cross_file: bool = True
    exhaustive: bool = False
    unopened: frozenset[str] = frozenset()

    def may_edit(self, uri: str) -> bool:
        return uri in self.documents and (self.cross_file or uri == self.active)
