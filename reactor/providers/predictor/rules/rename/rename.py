"""One old name, one new name, and how likely each remaining old name is to follow."""

import re
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from reactor.analysis.changes import Change
from reactor.analysis.overloads import overloads_for, parameter_types
from reactor.analysis.quoted_names import named_by_string
from reactor.analysis.resolver import Resolver
from reactor.analysis.scopes import Binding, Bindings
from reactor.analysis.subtypes import must_override, overrides_something_unseen
from reactor.providers.predictor.context import Context
from reactor.providers.predictor.rule import PROVEN
from reactor.providers.predictor.rules.rename.clashes import is_taken
from reactor.providers.predictor.rules.rename.counterparts import bound_to_follow
from reactor.providers.predictor.rules.rename.lookalikes import Lookalikes
from reactor.providers.predictor.rules.rename.reach import (
    files_in_reach,
    is_in_scope,
    offsets_in_reach,
)
from reactor.providers.predictor.rules.rename.redeclarations import (
    is_copy,
    is_redeclared,
    is_twin,
    lives_on,
    reads_first,
)
from reactor.providers.predictor.rules.rename.sites import Sites
from reactor.syntax import File, Name

_GUESSED = 0.93
_LIKELY = 0.85
_BEGUN_LOCALLY = 0.7
_BEGUN_ELSEWHERE = 0.55
_GARBLED = 0.6
_DOUBTFUL = 0.4
_DECLARATION_FIRST = 0.02


class _Renamed(NamedTuple):
    """A binding that is being renamed, with the chance of that, because `site` was edited."""

    estimate: float
    binding: Binding
    site: Name
    is_begun_elsewhere: bool = False


class Rename:
    """A rename in progress. The `sites` said `old`, and now say `new`.

    Code is read twice: as it is written, and as it is meant, with both words as one name. That is
    how it read before the rename and will read after it.
    """

    def __init__(self, old: str, new: str, sites: Sites, context: Context) -> None:
        self.old, self.new, self.sites, self._context = old, new, sites, context
        self.as_written = context.resolver
        self.as_meant = Resolver(context.resolver.project, (old, new))
        self._edited = {name.token for name in sites}
        self._found: dict[Hashable, _Renamed] = {}
        for site in reversed(sites):
            for found in () if self._adds_nothing(site) else self._renamed_at(site):
                known = self._found.get(found.binding.key)
                if known is None or known.estimate <= found.estimate:
                    self._found[found.binding.key] = found
        self._declared = [name for it in self._found.values() for name in it.binding.declarations]
        # A declaration may have been renamed in code that does not parse.
        garbled = (it for it in sites if it.is_garbled and not self.as_meant.bindings(it))
        self._garbled = {it.file for it in garbled if old not in it.file.language.builtins}

    @cached_property
    def files(self) -> list[File]:
        """The files that may refer to what is renamed, the active and the edited ones first."""
        files = [it.site.file for it in reversed(self._found.values())] + [*self._garbled]
        files += files_in_reach(self.as_meant.project, self._declared, self.old)
        ordered = sorted(
            dict.fromkeys(files), key=lambda it: it.uri != self._context.request.active
        )
        return list(self._context.references.containing(self.old, ordered))

    @property
    def declarations(self) -> list[Name]:
        """The sites that renamed a declaration."""
        return [
            it.site for it in self._renamed.values() if it.estimate >= _LIKELY and _defines(it.site)
        ]

    def remaining(self, file: File) -> Sequence[int]:
        """Returns the offsets at which the old name may refer to what is renamed."""
        if file in self._garbled:
            return file.offsets(self.old)
        return offsets_in_reach(file, self.old, self._declared)

    def is_resolved(self, name: Name) -> bool:
        """Tells whether a name refers to what is renamed, and is not just spelled like it."""
        return not _keys(self.as_meant.bindings(name)).isdisjoint(self._found)

    def is_named_by_string(self, file: File, at: int) -> bool:
        """Tells whether the old word, in a string, names a declaration that was renamed."""
        found = _keys(named_by_string(file, at, self.old, self.as_meant)) & self._found.keys()
        return any(self._renamed[key].estimate == PROVEN for key in found)

    def is_edited(self, binding: Binding) -> bool:
        return any(name.token in self._edited for name in binding.declarations)

    def estimate(self, name: Name) -> float:
        """Returns the chance that a name should follow."""
        bindings = self.as_meant.bindings(name)
        name.file.budget.spend(40 + 2 * sum(len(it.declarations) for it in bindings))
        found = [self._renamed[it.key] for it in bindings if it.key in self._renamed]
        if not found:
            guesses = [
                weight * alike.estimate(name, bindings) for weight, alike in self._lookalikes
            ]
            if not bindings and name.is_plain_reference and name.file in self._garbled:
                guesses.append(_GARBLED if len(self.old) > 2 else 0.0)
            return max(guesses, default=0.0)
        renamed = max(found, key=lambda it: it.estimate)
        is_first = (
            renamed.is_begun_elsewhere
            and renamed.estimate < PROVEN
            and renamed.binding.first.token is name.token
        )
        bounds = (
            *self._bounds(name, bindings, renamed),
            *self._bounds_by_capture(name, bindings, renamed),
        )
        return min([renamed.estimate, *bounds]) + _DECLARATION_FIRST * is_first

    @cached_property
    def _renamed(self) -> dict[Hashable, _Renamed]:
        """The bindings that are being renamed, in doubt where the new name is taken."""
        declared = {it.site for it in self._found.values() if _defines(it.site)}
        clashing = (it for it in declared if is_taken(it, self.old, self._edited, self._context))
        taken = _keys(*map(self.as_meant.bindings, clashing))
        return {
            key: it._replace(estimate=min(it.estimate, _DOUBTFUL)) if key in taken else it
            for key, it in self._found.items()
        }

    def _adds_nothing(self, site: Name) -> bool:
        """Tells whether a site is in the scope of a local whose rename is beyond doubt already."""
        return (site.is_plain_reference or self.sites[site].accepted) and any(
            it.estimate == PROVEN and is_in_scope(site.file, site.start, it.site)
            for it in self._found.values()
        )

    def _renamed_at(self, site: Name) -> Iterator[_Renamed]:
        if not (bindings := self.as_meant.bindings(site)):
            return
        first = bindings[0].first
        if not _defines(site):
            if not self._is_captured(site, bindings):
                yield from self._referred_to(site, bindings, is_declared=False)
        elif (
            first.token in self._edited
            or is_redeclared(site, first)
            or is_twin(site, first)
            or _is_apart(site, first)
        ):
            if estimate := self._after_declaration(site, bindings[0]):
                if len(bindings) == 1 and overrides_something_unseen(site, self.as_meant):
                    estimate = min(estimate, _DOUBTFUL)
                yield _Renamed(estimate, bindings[0], site)
                yield from self._referred_to(site, bindings[1:], is_declared=True)
                for name in bound_to_follow(
                    site, self.old, self.as_meant, self._context.references
                ):
                    yield _Renamed(estimate, self.as_meant.bindings(name)[0], site)
        elif not is_copy(site, first):
            yield from self._referred_to(site, bindings, is_declared=False)

    def _after_declaration(self, site: Name, binding: Binding) -> float:
        """Weighs a renamed declaration against those in its scope that still have the old name."""
        olds = (found for found in binding.declarations if found.word == self.old)
        left = [found for found in olds if not _is_apart(site, found)]
        if not left:
            return (
                _DOUBTFUL if site.is_key and not self.as_meant.is_in_module_value(site) else PROVEN
            )
        if all(is_twin(site, it) for it in left):
            return PROVEN
        if all(is_redeclared(site, it) for it in left):
            return _LIKELY
        if any(it.file is not site.file or lives_on(it, self.new) for it in left):
            return 0.0
        uses = [
            name
            for word in (self.old, self.new)
            for name in site.file.names(word, site.file.offsets(word, site.scope))
            if name.has("reference") and binding.key in _keys(self.as_meant.bindings(name))
        ]
        if any(use.word == self.old and reads_first(use, site, left[0]) for use in uses):
            return PROVEN
        if any(is_copy(site, name) for name in left):
            return 0.0
        if all(name.has("implicit") for name in left):
            return PROVEN
        return _DOUBTFUL if any(use.word == self.new for use in uses) else _LIKELY

    def _referred_to(
        self, site: Name, bindings: Bindings, *, is_declared: bool
    ) -> Iterator[_Renamed]:
        """Yields the bindings that a site refers to without having renamed them."""
        others = (
            name for it in bindings for name in it.declarations if name.token not in self._edited
        )
        if len({name.word for name in others if not name.has("import")}) > 1:
            return
        for binding in bindings:
            first = binding.first
            if binding.spellings == {self.new}:
                yield _Renamed(_BEGUN_LOCALLY, binding, site)
            elif first.word == self.old and not first.has("module"):
                yield _Renamed(_chance_of_following(first, site, is_declared), binding, site, True)

    def _bounds(self, name: Name, bindings: Bindings, renamed: _Renamed) -> Iterator[float]:
        """Yields upper bounds on the estimate for a name that refers to a renamed binding."""
        if name.has("module") and name.token.closest("string"):
            yield 0.0
        if name.is_garbled or renamed.site.is_garbled:
            yield _GARBLED
        if self.as_meant.is_guessed(name):
            yield _GUESSED
        on_the_way = takewhile(lambda binding: binding.key != renamed.binding.key, bindings)
        if any(len(binding.spellings) > 1 for binding in on_the_way):
            yield _DOUBTFUL  # The new name is taken here.
        others = (it for it in bindings[1:] if it.first.has("member") and self.old in it.spellings)
        others = (
            it
            for it in others
            if not all(_is_apart(renamed.site, each) for each in it.declarations)
        )
        if any(it.key not in self._found or self._found[it.key].estimate < PROVEN for it in others):
            yield _GUESSED  # It still has a base method to go to.
        if name.has("import") and name.of and not self.as_meant.imported(name.of, name.word):
            yield PROVEN if self.is_edited(bindings[0]) else 0.0  # Its module did not change.
        if name.file.language.overloads:
            yield _by_overload(name, bindings, renamed.site, self.as_meant)

    def _bounds_by_capture(
        self, name: Name, bindings: Bindings, renamed: _Renamed
    ) -> Iterator[float]:
        """Yields upper bounds on the estimate where the old or new name means something else."""
        if self._hides_something(name, bindings[0]):
            yield _DOUBTFUL
        if not self.is_edited(renamed.binding) and not renamed.is_begun_elsewhere:
            if self._is_captured(name, bindings):
                yield 0.0
        elif self._rewritten and self._is_captured(name, bindings):
            names = [name, *(it.first for it in self.as_written.bindings(name)[:1])]
            if any(
                it.file is n.file and it.covers(n.start) for n in names for it in self._rewritten
            ):
                yield _DOUBTFUL  # It was meant to refer to what it refers to now.

    def _hides_something(self, name: Name, binding: Binding) -> bool:
        """Tells whether importing the new name would change what a file means by it already."""
        if not (binding.spellings == {self.old} and binding.first.has("import")):
            return False
        is_shared = any(
            not self.as_meant.imported(it.of, it.word) for it in binding.declarations if it.of
        )
        uses = (it for it in name.file.names(self.new) if it.is_plain_reference)
        is_builtin = self.new in name.file.language.builtins
        return (is_shared and len(binding.declarations) > 1) or (
            is_builtin
            and any(
                it.token not in self._edited and not self.as_written.bindings(it) for it in uses
            )
        )

    @cached_property
    def _rewritten(self) -> list[Change]:
        """The changes that say the old name, and did more than this rename."""
        old = re.compile(rf"(?<!\w){re.escape(self.old)}(?!\w)")
        first = min(change.serial for change in self.sites.values())
        saying = (
            it
            for it in self._context.changes
            if (it.old or it.serial >= first) and old.search(it.new)
        )
        return [it for it in saying if old.sub(self.new, it.old) != old.sub(self.new, it.new)]

    def _is_captured(self, name: Name, meant: Bindings) -> bool:
        """Tells whether a name, as it is written, refers to something else than it was meant to."""
        if written := self.as_written.bindings(name):
            return not _keys(written) <= _keys(meant)
        return name.is_plain_reference and name.word in name.file.language.builtins

    @cached_property
    def _lookalikes(self) -> list[tuple[float, Lookalikes]]:
        members = [it for it in self._renamed.values() if it.binding.first.has("member")]
        others = (name for file in self.files for name in file.declarations(self.old))
        best = sorted(members, key=lambda it: -it.estimate)[:1]
        return [(it.estimate, Lookalikes(self.as_meant, it.binding.first, others)) for it in best]


def _keys(*found: Bindings) -> set[Hashable]:
    return {binding.key for bindings in found for binding in bindings}


def _defines(name: Name) -> bool:
    """Tells whether a rename spreads from a name."""
    return name.has("definition", "member", "export")


def _is_apart(a: Name, b: Name) -> bool:
    """Tells whether two declarations of one name are different overloads."""
    return a.file.language.overloads and parameter_types(a) != parameter_types(b)


def _by_overload(name: Name, bindings: Bindings, site: Name, resolver: Resolver) -> float:
    """Weighs whether a name means the renamed overload, and not another."""
    wanted = parameter_types(site)
    if name.has("import"):
        return PROVEN
    if wanted is None or name.declares:
        return PROVEN if wanted is None or parameter_types(name) == wanted else 0.0
    meant = overloads_for(name, bindings, resolver)
    return 0.0 if wanted not in meant else PROVEN if len(meant) == 1 else _DOUBTFUL


def _chance_of_following(declaration: Name, site: Name, is_declared: bool) -> float:
    """Returns the chance that a declaration follows a rename which began somewhere else."""
    if declaration.has("import") or (site.has("definition") and not is_declared):
        return _DOUBTFUL
    is_override = is_declared and declaration.has("member")
    if is_override and must_override(site, declaration):
        return PROVEN
    return _BEGUN_LOCALLY if declaration.is_local or is_override else _BEGUN_ELSEWHERE
