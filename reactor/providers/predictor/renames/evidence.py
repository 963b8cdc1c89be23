"""What the ranker is told about a rename."""

from collections.abc import Iterable, Sequence
from math import log2

from rapidfuzz.distance import Indel

from reactor.providers.predictor.examples import Example
from reactor.providers.predictor.renames.lookalikes import is_distinctive
from reactor.providers.predictor.renames.rename import Rename
from reactor.syntax.names import Name
from reactor.syntax.scopes import Occurrence
from reactor.syntax.table import DECLARING, Role
from reactor.text.tokens import tokenize


def evidence_for(rename: Rename, uri: str, name: Name | None) -> dict[str, float]:
    """For a place that says the old name. A mention in a comment has no `name`."""
    role = name.role if name else Role.NONE
    return {
        "begun_at_declaration": float(rename.is_begun_at_declaration),
        "places_done": log2(len(rename.sites)),
        "distinctive": float(is_distinctive(rename.old)),
        "member": float(bool(role & (Role.MEMBER | Role.ACCESS))),
        "at_declaration": float(bool(role & DECLARING)),
        "at_import": float(bool(role & Role.IMPORT)),
        "resolved": float(name is not None and rename.is_resolved(uri, name)),
        "in_comment": float(name is None),
    }


def plainness_of(sites: Iterable[Occurrence], old: str, examples: Sequence[Example]) -> float:
    """1 if the name is all that changed where it is declared.

    A declaration that changed in other ways too may be another thing in the old one's place.
    """
    swapping = [e for e in examples if any(swap.old in old for swap in e.swaps)]
    declarations = [(uri, name.start) for uri, name in sites if name.role & DECLARING]
    decisive = [
        e for e in swapping if any(e.uri == uri and e.covers(at) for uri, at in declarations)
    ]
    return max((_plainness(example) for example in decisive or swapping), default=1.0)


def _plainness(example: Example) -> float:
    before, after = tokenize(example.old.strip()), tokenize(example.new.strip())
    changes = {(a, b) for a, b in zip(before, after, strict=False) if a != b}
    if len(before) == len(after) and len(changes) == 1:
        return 1.0
    return Indel.normalized_similarity(before, after)
