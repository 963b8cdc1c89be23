"""Where the history put one name in place of another."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from reactor.nes import Request
from reactor.providers.predictor.budget import is_too_large
from reactor.providers.predictor.examples import Example, Swap
from reactor.providers.predictor.renames.audience import callee_of, is_in_scope, within_sight
from reactor.providers.predictor.renames.mentions import mentions
from reactor.syntax import Syntax
from reactor.syntax.scopes import Occurrence
from reactor.syntax.table import DEFINING, Role
from reactor.workspace import syntax_of

_PLAIN_USE = re.compile(r"(?<![.:])(?<!\{)(?<!\{ )\w++(?!\s*[:=}])")
_PATIENCE = 3

Sites = dict[Occurrence, int]
"""Where the new name was written and how long ago, newest first."""


def renamed_sites(
    request: Request, examples: Sequence[Example], is_wanted: Callable[[int], bool]
) -> Iterator[tuple[str, str, Sites]]:
    """Each old and new name with its sites, the newest first, while their age `is_wanted`."""
    swaps: dict[tuple[str, str], list[tuple[Example, Swap]]] = defaultdict(list)
    for example in examples:
        if example.document and not is_too_large(request, example.uri):
            for swap in example.swaps:
                if "_" not in (swap.old, swap.new) and swap.old.isidentifier():
                    swaps[swap.old, swap.new].append((example, swap))
    for (word, _), made in swaps.items():
        if not is_wanted(made[0][0].age):
            return
        if not any(word in document.text.value for document in request.documents.values()):
            continue
        for (old, new), sites in _sites(request, made).items():
            if _is_stale(request, sites):
                continue
            yield old, new, dict(sorted(sites.items(), key=lambda site: site[1]))


def _is_stale(request: Request, sites: Sites) -> bool:
    """A rename that began at a use, and that nothing has followed, was most likely none."""
    is_old = min(sites.values()) > _PATIENCE and not request.exhaustive
    return is_old and not any(name.role & DEFINING for _, name in sites)


def _sites(request: Request, made: Sequence[tuple[Example, Swap]]) -> dict[tuple[str, str], Sites]:
    """A variable that has no old name left is passed over, and its uses are not classified."""
    found: dict[tuple[str, str], Sites] = defaultdict(dict)
    finished: list[Occurrence] = []
    is_orphan = all(example.accepted for example, _ in made)
    for example, swap in reversed(made):
        uri, at, syntax = example.uri, swap.at, syntax_of(request.documents[example.uri])
        if at is None:
            continue
        if _PLAIN_USE.match(syntax.text, at) and any(is_in_scope(uri, at, d) for d in finished):
            continue
        if is_orphan and _is_taken_back(syntax, example, swap.old):
            continue
        for name in syntax.names_at(at):
            # The name may be more than the word: `#total`, `total$`.
            old, site = name.word.replace(swap.new, swap.old, 1), Occurrence(uri, name)
            if old != name.word:
                if _is_finished(syntax, site, old):
                    finished.append(site)
                elif name.role != Role.USE or not any(is_in_scope(uri, at, d) for d in finished):
                    found[old, name.word][site] = example.age
    return found


def _is_finished(syntax: Syntax, site: Occurrence, old: str) -> bool:
    return (
        is_in_scope(site.uri, site.name.start, site)
        and not callee_of(syntax, site.name)
        and not within_sight(site.uri, syntax, old, [site])
        and not any(mentions(syntax, site.name, old))
    )


def _is_taken_back(syntax: Syntax, accepted: Example, old: str) -> bool:
    """Whether a declaration got its old name back since. History forgets an undone edit."""
    changes = accepted.later_changes
    touched = (at for at in syntax.offsets(old) if any(0 <= c - at <= len(old) for c in changes))
    names = syntax.names_among(old, touched)
    return any(name.role & (Role.DECLARATION | Role.MEMBER) for name in names)
