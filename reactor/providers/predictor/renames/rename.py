"""One old name, one new name, and how likely each remaining old name is to follow."""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from reactor.providers.predictor.examples import Example
from reactor.providers.predictor.renames.audience import audience, is_in_scope, within_sight
from reactor.providers.predictor.renames.clashes import Clashes
from reactor.providers.predictor.renames.lookalikes import Lookalikes
from reactor.providers.predictor.renames.redeclarations import is_copy, lives_on, reads_first
from reactor.syntax.effort import spend
from reactor.syntax.names import Name
from reactor.syntax.scopes import Binding, Documents, Occurrence, Trail
from reactor.syntax.symbols import Symbols
from reactor.syntax.table import DEFINING, Role

_ESTABLISHED = 0.99
_INFERRED = 0.93
_LIKELY = 0.85
_BEGUN_LOCALLY = 0.7
_BEGUN_ELSEWHERE = 0.55
_GARBLED = 0.6
_DOUBTFUL = 0.4
_DECLARATION_FIRST = 0.02


class _Belief(NamedTuple):
    """That a binding is being renamed, because `site` was edited."""

    confidence: float
    binding: Binding
    site: Occurrence
    is_begun_elsewhere: bool = False


class Rename:
    """The `sites` said `old` and now say `new`.

    Code is read twice: as it is written, and with both words as one name, which is how it read
    before the rename and will read after it.
    """

    def __init__(
        self,
        documents: Documents,
        as_written: Symbols,
        clashes: Clashes,
        old: str,
        new: str,
        sites: Sequence[Occurrence],
        examples: Sequence[Example],
        narrow: Callable[[list[str]], list[str]],
    ) -> None:
        self._narrow = narrow
        self.documents, self.old, self.new = documents, old, new
        self._as_written = as_written
        self.as_meant = Symbols(documents, (old, new))
        self.sites = sites
        self._edited = {(uri, name.start) for uri, name in sites}
        self._examples = examples
        self._clashes = clashes
        self._learned: dict[Hashable, _Belief] = {}
        for site in reversed(sites):
            for belief in () if self._adds_nothing(site) else self._learn(site):
                known = self._learned.get(belief.binding.key)
                if known is None or known.confidence <= belief.confidence:
                    self._learned[belief.binding.key] = belief

    @cached_property
    def _beliefs(self) -> dict[Hashable, _Belief]:
        """What was learned, with doubt where the new name is taken."""
        declared = [site for site in self.sites if site.name.role & DEFINING]
        taken = _keys(*(self.as_meant.trail(*s) for s in declared if self._clashes.is_taken(s)))
        return {
            key: belief._replace(confidence=min(belief.confidence, _DOUBTFUL))
            if key in taken
            else belief
            for key, belief in self._learned.items()
        }

    @cached_property
    def is_begun_at_declaration(self) -> bool:
        return bool(self.sites[-1].name.role & DEFINING)

    def is_resolved(self, uri: str, name: Name) -> bool:
        """Whether a name refers to what is renamed, and is not just spelled like it."""
        return not _keys(self.as_meant.trail(uri, name)).isdisjoint(self._learned)

    def is_meant(self, site: Occurrence) -> bool:
        return any(b.site == site and b.confidence >= _LIKELY for b in self._beliefs.values())

    @property
    def declarations(self) -> list[Occurrence]:
        """The sites that renamed a declaration, unless `is_meant` denies it."""
        return [
            belief.site
            for belief in self._learned.values()
            if belief.confidence >= _LIKELY and belief.site.name.role & DEFINING
        ]

    @cached_property
    def reach(self) -> list[str]:
        """The documents that may refer to what is renamed, the edited ones first."""
        uris = [belief.site.uri for belief in reversed(self._learned.values())]
        uris += sorted(self._garbled)
        uris += audience(self.documents, self._declared, (self.old, self.new))
        return self._narrow(list(dict.fromkeys(uris)))

    def remaining(self, uri: str) -> Sequence[int]:
        """The offsets at which the old name may refer to what is renamed."""
        syntax = self.documents.syntaxes[uri]
        if uri in self._garbled:
            return syntax.offsets(self.old)
        return within_sight(uri, syntax, self.old, self._declared)

    @cached_property
    def _declared(self) -> list[Occurrence]:
        return [found for belief in self._learned.values() for found in belief.binding.declarations]

    def confidence(self, uri: str, name: Name) -> float:
        trail = self.as_meant.trail(uri, name)
        beliefs = [self._beliefs[binding.key] for binding in trail if binding.key in self._beliefs]
        if not beliefs:
            return self._unrelated(uri, name, trail)
        belief = max(beliefs, key=lambda belief: belief.confidence)
        spend(name.token.depth // 2 + 2 * sum(len(binding.declarations) for binding in trail))
        confidence = min([belief.confidence, *self._doubts(uri, name, trail, belief)])
        is_first = belief.is_begun_elsewhere and _first(belief.binding).name.token is name.token
        return confidence + _DECLARATION_FIRST * is_first

    def _adds_nothing(self, site: Occurrence) -> bool:
        """Whether it is a use of a local variable whose rename is beyond doubt already."""
        return site.name.role == Role.USE and any(
            belief.confidence == _ESTABLISHED
            and is_in_scope(site.uri, site.name.start, belief.site)
            for belief in self._learned.values()
        )

    def _learn(self, site: Occurrence) -> Iterator[_Belief]:
        trail = self.as_meant.trail(*site)
        if not trail:
            return
        first = _first(trail[0])
        if not site.name.role & DEFINING:
            if not self._is_captured(*site, trail):
                yield from self._beyond(site, trail, is_declared=False)
        elif (first.uri, first.name.start) in self._edited:
            if confidence := self._after_declaration(site, trail[0]):
                yield _Belief(confidence, trail[0], site)
                yield from self._beyond(site, trail[1:], is_declared=True)
        elif not is_copy(self.documents.table(site.uri), site.name, first.name):
            yield from self._beyond(site, trail, is_declared=False)

    def _after_declaration(self, site: Occurrence, binding: Binding) -> float:
        """The first declaration has the new name. Others in its scope may still have the old."""
        table, renamed = self.documents.table(site.uri), site.name
        left = [found for found in binding.declarations if found.name.word == self.old]
        if not left:
            is_data = renamed.is_key and not self.as_meant.is_in_exports(*site)
            return _DOUBTFUL if is_data else _ESTABLISHED
        if any(uri != site.uri or lives_on(name, self.new) for uri, name in left):
            return 0.0
        syntax = self.documents.syntaxes[site.uri]
        uses = [
            name
            for word in (self.old, self.new)
            for name in syntax.names(word, renamed.scope)
            if name.role & Role.USE and binding.key in _keys(self.as_meant.trail(site.uri, name))
        ]
        if any(
            use.word == self.old and reads_first(table, use, renamed, left[0].name) for use in uses
        ):
            return _ESTABLISHED
        if any(is_copy(table, renamed, name) for _, name in left):
            return 0.0
        if all(name.role & Role.INFORMAL for _, name in left):
            return _ESTABLISHED
        return _DOUBTFUL if any(use.word == self.new for use in uses) else _LIKELY

    def _beyond(self, site: Occurrence, trail: Trail, *, is_declared: bool) -> Iterator[_Belief]:
        """The bindings that a site refers to without having renamed them."""
        declared = {
            name.word
            for binding in trail
            for uri, name in binding.declarations
            if not name.role & Role.IMPORT and (uri, name.start) not in self._edited
        }
        if len(declared) > 1:
            return
        for binding in trail:
            first = _first(binding).name
            if _spellings(binding) == {self.new}:
                yield _Belief(_BEGUN_LOCALLY, binding, site)
            elif first.word == self.old and not first.role & Role.MODULE:
                yield _Belief(_begun(first, site.name, is_declared), binding, site, True)

    def _doubts(self, uri: str, name: Name, trail: Trail, belief: _Belief) -> Iterator[float]:
        """Upper bounds on the confidence for a name that refers to a renamed binding."""
        if name.role & Role.MODULE and name.token.text != name.word:
            yield 0.0
        if name.is_garbled or belief.site.name.is_garbled:
            yield _GARBLED
        if self.as_meant.is_inferred(uri, name):
            yield _INFERRED
        on_the_way = takewhile(lambda binding: binding.key != belief.binding.key, trail)
        if any(len(_spellings(binding)) > 1 for binding in on_the_way):
            yield _DOUBTFUL  # The new name is taken here.
        others = (binding for binding in trail if binding.key != belief.binding.key)
        if any(_is_member(other) and self.old in _spellings(other) for other in others):
            yield _INFERRED  # It still has an override or a base method to go to.
        if not self.is_edited(belief.binding) and not belief.is_begun_elsewhere:
            if self._is_captured(uri, name, trail):
                yield 0.0
        elif self._rewritten and self._is_captured(uri, name, trail):
            found = [(uri, name), *map(_first, self._as_written.trail(uri, name)[:1])]
            if any(e.uri == u and e.covers(n.start) for u, n in found for e in self._rewritten):
                yield _DOUBTFUL  # It was meant to refer to what it refers to now.

    @cached_property
    def _rewritten(self) -> list[Example]:
        """The lines that say the old name, and were changed by more than this rename."""
        old = re.compile(rf"(?<!\w){re.escape(self.old)}(?!\w)")
        saying = (example for example in self._examples if old.search(example.new))
        return [e for e in saying if old.sub(self.new, e.old) != old.sub(self.new, e.new)]

    def _unrelated(self, uri: str, name: Name, trail: Trail) -> float:
        guesses = [weight * alike.confidence(uri, name, trail) for weight, alike in self._members]
        if not trail and name.role == Role.USE and uri in self._garbled:
            guesses.append(_GARBLED if len(self.old) > 2 else 0.0)
        return max(guesses, default=0.0)

    def _is_captured(self, uri: str, name: Name, meant: Trail) -> bool:
        """Whether a name, as it is written, refers to something else than it was meant to."""
        if written := self._as_written.trail(uri, name):
            return not _keys(written) <= _keys(meant)
        return name.role == Role.USE and name.word in self.documents.table(uri).builtins

    def is_edited(self, binding: Binding) -> bool:
        return any((uri, name.start) in self._edited for uri, name in binding.declarations)

    @cached_property
    def _garbled(self) -> set[str]:
        """The documents where a declaration may have been renamed in code that does not parse."""
        return {
            uri
            for uri, name in self.sites
            if name.is_garbled and not self.as_meant.trail(uri, name)
            if self.old not in self.documents.table(uri).builtins
        }

    @cached_property
    def _members(self) -> list[tuple[float, Lookalikes]]:
        beliefs = [belief for belief in self._beliefs.values() if _is_member(belief.binding)]
        if not beliefs:
            return []
        belief = max(beliefs, key=lambda belief: belief.confidence)
        syntaxes = self.documents.syntaxes
        others = (Occurrence(u, name) for u in self.reach for name in syntaxes[u].names(self.old))
        member = _first(belief.binding)
        trail = self.as_meant.trail(*member)
        return [
            (belief.confidence, Lookalikes(self.documents, self.as_meant, member, trail, others))
        ]


def _keys(*trails: Trail) -> set[Hashable]:
    return {binding.key for trail in trails for binding in trail}


def _spellings(binding: Binding) -> set[str]:
    return {found.name.word for found in binding.declarations}


def _is_member(binding: Binding) -> bool:
    return bool(binding.declarations[0].name.role & Role.MEMBER)


def _first(binding: Binding) -> Occurrence:
    return min(binding.declarations, key=lambda d: (d.name.role & Role.INFORMAL, d.name.start))


def _begun(declaration: Name, site: Name, is_declared: bool) -> float:
    """How likely a declaration is to follow a rename that began somewhere else."""
    if declaration.role & Role.IMPORT or (site.role & Role.DECLARATION and not is_declared):
        return _DOUBTFUL
    is_local = declaration.scope and declaration.scope.parent and not declaration.role & Role.MEMBER
    is_override = is_declared and declaration.role & Role.MEMBER
    return _BEGUN_LOCALLY if is_local or is_override else _BEGUN_ELSEWHERE
