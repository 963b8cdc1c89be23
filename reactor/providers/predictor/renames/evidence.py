"""What the ranker is told about a rename."""

from math import log2

from reactor.providers.predictor.renames.lookalikes import is_distinctive
from reactor.providers.predictor.renames.rename import Rename
from reactor.syntax.names import Name
from reactor.syntax.table import Role


def evidence_for(rename: Rename, uri: str, name: Name | None) -> dict[str, float]:
    """For a place that says the old name. A mention in a comment has no `name`."""
    role = name.role if name else Role.NONE
    return {
        "begun_at_declaration": float(rename.is_begun_at_declaration),
        "places_done": log2(len(rename.sites)),
        "distinctive": float(is_distinctive(rename.old)),
        "member": float(bool(role & (Role.MEMBER | Role.ACCESS))),
        "at_declaration": float(bool(role & (Role.MEMBER | Role.DECLARATION))),
        "at_import": float(bool(role & Role.IMPORT)),
        "resolved": float(name is not None and rename.is_resolved(uri, name)),
        "in_comment": float(name is None),
    }
