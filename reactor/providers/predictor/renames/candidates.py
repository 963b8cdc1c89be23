"""From the words that were swapped in the history to one candidate for each line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

from reactor.nes import Request
from reactor.providers.predictor.budget import (
    limited,
    parsable,
    release_old_trees,
    within_budget,
)
from reactor.providers.predictor.candidate import ESTABLISHED, Candidate
from reactor.providers.predictor.examples import Example
from reactor.providers.predictor.renames.clashes import Clashes
from reactor.providers.predictor.renames.evidence import evidence_for, plainness_of
from reactor.providers.predictor.renames.intent import Intent
from reactor.providers.predictor.renames.layout import unformatted
from reactor.providers.predictor.renames.mentions import mentions
from reactor.providers.predictor.renames.rename import Rename
from reactor.providers.predictor.renames.sites import renamed_sites
from reactor.syntax.effort import spend
from reactor.syntax.names import Name
from reactor.syntax.scopes import Documents
from reactor.syntax.symbols import Symbols
from reactor.syntax.table import Role
from reactor.text import Edit, Replacement
from reactor.workspace import Snapshot, syntax_of

_WORTH_SHOWING = 0.25
_LIKELY = 0.5
_REWRITTEN = 0.8
_INTERLEAVED = 4
_UPWARDS = 4
"""People work downwards, so a line above counts as this many times further away."""
_AFTER_A_VALUE = re.compile(r"(?<=\.)(?<!self\.)(?<!this\.)")


class _Change(NamedTuple):
    replacement: Replacement
    confidence: float
    name: Name | None = None


def follow_renames(request: Request, examples: Sequence[Example]) -> Iterator[Candidate]:
    """The places that still use a name which the examples replaced, newest rename first."""
    release_old_trees(request)
    found: list[Candidate] = []
    with limited(request):
        for candidate in _candidates(request, unformatted(examples)):
            found.append(candidate)  # One by one, to keep those found before the limit.
    return iter(found)


def _candidates(request: Request, examples: Sequence[Example]) -> Iterator[Candidate]:
    documents = Documents(parsable(request))
    as_written = Symbols(documents)
    clashes = Clashes(request.documents, as_written)
    intent = Intent(examples)
    sure: list[int] = []

    def is_wanted(age: int) -> bool:
        """While one rename has a sure edit to show, much older ones wait their turn."""
        return request.exhaustive or not sure or age - sure[0] <= _INTERLEAVED

    for old, new, found in renamed_sites(request, examples, is_wanted):
        narrow = partial(within_budget, request, old)
        rename = Rename(documents, as_written, clashes, old, new, list(found), examples, narrow)
        rule, age = f"rename {old} to {new}", min(found.values())
        plainness = plainness_of(found, old, examples)
        doubts = dict.fromkeys(intent.doubts(rename, max(found.values())), 1.0)
        ceiling = _REWRITTEN if plainness < 1 or doubts else 1.0
        for uri in filter(request.may_edit, rename.reach):
            for changes in _by_line(rename, request.documents[uri]):
                edit = Edit.of(change.replacement for change in changes)
                weakest = min(changes, key=lambda change: change.confidence)
                confidence = min(weakest.confidence, ceiling)
                if confidence >= ESTABLISHED:
                    sure.append(age)
                evidence = evidence_for(rename, uri, weakest.name) | doubts
                evidence["plainness"] = plainness
                yield Candidate(uri, edit, rule, rule, confidence, age, "rename", evidence)


def _references(rename: Rename, uri: str, names: Iterable[Name]) -> Iterator[_Change]:
    for _, roles in groupby(names, key=lambda name: name.start):
        spend(50)
        rated = sorted(((rename.confidence(uri, name), name) for name in roles), key=lambda r: r[0])
        (least, _), (confidence, name) = rated[0], rated[-1]
        if confidence >= _WORTH_SHOWING:
            is_partial = name.is_shorthand and (len(rated) == 1 or least < _LIKELY)
            text = _spelled_out(name, rename.new) if is_partial else rename.new
            yield _Change(Replacement(name.start, name.end, text), confidence, name)


def _spelled_out(shorthand: Name, new: str) -> str:
    """`{a}` is both a key and a variable, and the one that is not renamed has to stay."""
    is_key = shorthand.role & (Role.MEMBER | Role.ACCESS)
    return f"{new}: {shorthand.word}" if is_key else f"{shorthand.word}: {new}"


def _mentions(rename: Rename, uri: str) -> Iterator[_Change]:
    syntax = rename.documents.syntaxes[uri]
    for site in rename.declarations:
        found = list(mentions(syntax, site.name, rename.old)) if site.uri == uri else []
        for start, confidence in found if found and rename.is_meant(site) else ():
            yield _Change(Replacement(start, start + len(rename.old), rename.new), confidence)


def _by_line(rename: Rename, document: Snapshot) -> Iterator[list[_Change]]:
    """A line's changes go together, but a doubtful one does not hold back a likely one."""
    mentioned = {change.replacement.start: change for change in _mentions(rename, document.uri)}
    token = None
    for line in _most_urgent_first({*rename.remaining(document.uri), *mentioned}, document):
        names = list(syntax_of(document).names_among(rename.old, line, token))
        token = names[-1].token if names else token
        changes = {at: mentioned[at] for at in line if at in mentioned}
        changes |= {c.replacement.start: c for c in _references(rename, document.uri, names)}
        if changes:
            yield [c for c in changes.values() if c.confidence >= _LIKELY] or [*changes.values()]


def _most_urgent_first(offsets: set[int], document: Snapshot) -> list[list[int]]:
    """By line, from the cursor outwards. Those that take type inference, the dearest, come last."""
    text, cursor = document.text, document.selection.start
    spend(2 * len(offsets))

    lines: dict[int, list[int]] = {}
    end = 0
    for at in sorted(offsets):
        end = end if at < end else text.line_span(at)[1]
        lines.setdefault(end, []).append(at)

    def urgency(end: int) -> tuple[bool, int]:
        takes_inference = any(_AFTER_A_VALUE.match(text.value, at) for at in lines[end])
        return takes_inference, end - cursor if end > cursor else _UPWARDS * (cursor - end)

    return [lines[end] for end in sorted(lines, key=urgency)]
