"""From the words that were swapped in the history to one candidate for each line."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

from reactor.nes import Request
from reactor.providers.predictor.budget import is_too_common, within_budget
from reactor.providers.predictor.candidate import Candidate
from reactor.providers.predictor.examples import Example
from reactor.providers.predictor.renames.clashes import Clashes
from reactor.providers.predictor.renames.mentions import mentions
from reactor.providers.predictor.renames.rename import Rename
from reactor.syntax.names import Name
from reactor.syntax.scopes import Documents, Occurrence
from reactor.syntax.symbols import Symbols
from reactor.syntax.table import Role
from reactor.text import Edit, Replacement, Text

_WORTH_SHOWING = 0.25
_LIKELY = 0.5


class _Change(NamedTuple):
    replacement: Replacement
    confidence: float


def follow_renames(request: Request, examples: Sequence[Example]) -> Iterator[Candidate]:
    """The places that still use a name which the examples replaced, newest rename first."""
    swapped = _swapped_names(request, examples)
    if not swapped:
        return
    documents = Documents({uri: snapshot.syntax for uri, snapshot in request.documents.items()})
    as_written = Symbols(documents)
    clashes = Clashes(request.documents, as_written)
    for (old, new), found in swapped.items():
        narrow = partial(within_budget, request, old)
        rename = Rename(documents, as_written, clashes, old, new, list(found), examples, narrow)
        rule, age = f"rename {old} to {new}", min(found.values())
        for uri in filter(request.may_edit, rename.reach):
            changes = [*_references(rename, uri), *_mentions(rename, uri)]
            for edit, confidence in _by_line(changes, request.documents[uri].text):
                yield Candidate(uri, edit, rule, rule, confidence, age)


def _swapped_names(
    request: Request, examples: Sequence[Example]
) -> dict[tuple[str, str], dict[Occurrence, int]]:
    """For each old and new name, where the new one was written and how long ago."""
    swapped: dict[tuple[str, str], dict[Occurrence, int]] = defaultdict(dict)
    typed = {(s.old, s.new) for e in examples if not e.accepted for s in e.swaps}
    for example in examples:
        for swap in example.swaps:
            if swap.at is None or swap.new == "_" or not swap.old.isidentifier():
                continue
            if any(is_too_common(request, example.uri, word) for word in (swap.old, swap.new)):
                continue
            is_orphan = example.accepted and (swap.old, swap.new) not in typed
            if is_orphan and _is_taken_back(request, example, swap.old):
                continue
            for name in request.documents[example.uri].syntax.names_at(swap.at):
                # The name may be more than the word: `#total`, `total$`.
                old = name.word.replace(swap.new, swap.old, 1)
                if old != name.word:
                    swapped[old, name.word].setdefault(Occurrence(example.uri, name), example.age)
    return swapped


def _is_taken_back(request: Request, accepted: Example, old: str) -> bool:
    """Whether a declaration got its old name back since. History forgets an undone edit."""
    return any(
        name.start <= at <= name.end
        for name in request.documents[accepted.uri].syntax.names(old)
        if name.role & (Role.DECLARATION | Role.MEMBER)
        for at in accepted.later_changes
    )


def _references(rename: Rename, uri: str) -> Iterator[_Change]:
    for _, roles in groupby(rename.remaining(uri), key=lambda name: name.start):
        rated = sorted(((rename.confidence(uri, name), name) for name in roles), key=lambda r: r[0])
        (least, _), (confidence, name) = rated[0], rated[-1]
        if confidence >= _WORTH_SHOWING:
            is_partial = name.is_shorthand and (len(rated) == 1 or least < _LIKELY)
            text = _spelled_out(name, rename.new) if is_partial else rename.new
            yield _Change(Replacement(name.start, name.end, text), confidence)


def _spelled_out(shorthand: Name, new: str) -> str:
    """`{a}` is both a key and a variable, and the one that is not renamed has to stay."""
    is_key = shorthand.role & (Role.MEMBER | Role.ACCESS)
    return f"{new}: {shorthand.word}" if is_key else f"{shorthand.word}: {new}"


def _mentions(rename: Rename, uri: str) -> Iterator[_Change]:
    syntax = rename.documents.syntaxes[uri]
    for site in rename.declarations:
        if site.uri == uri:
            for start, confidence in mentions(syntax, site.name, rename.old):
                yield _Change(Replacement(start, start + len(rename.old), rename.new), confidence)


def _by_line(changes: Iterable[_Change], text: Text) -> Iterator[tuple[Edit, float]]:
    """A line's changes go together, but a doubtful one does not hold back a likely one."""
    lines: dict[int, dict[int, _Change]] = defaultdict(dict)
    for change in changes:
        start = change.replacement.start
        lines[text.line_span(start)[0]].setdefault(start, change)
    for line in lines.values():
        kept = [c for c in line.values() if c.confidence >= _LIKELY] or list(line.values())
        yield Edit.of(c.replacement for c in kept), min(c.confidence for c in kept)
