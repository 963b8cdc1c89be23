"""Members that are spelled like a renamed one, where no type says whether they are the same."""

import re
from collections.abc import Iterable
from functools import cached_property
from posixpath import basename, dirname

from reactor.syntax.names import Name
from reactor.syntax.scopes import Documents, Module, Occurrence, Trail
from reactor.syntax.symbols import Owner, Symbols
from reactor.syntax.table import Role


def is_distinctive(word: str) -> bool:
    """Whether a name is too specific to be an everyday word or a member of a built-in type."""
    return len(word) >= 6 and re.search(r"_|[a-z][A-Z]|^#", word) is not None


class Lookalikes:
    """Weighs the evidence about one member, which `site` declares and `trail` starts with."""

    def __init__(
        self,
        documents: Documents,
        symbols: Symbols,
        site: Occurrence,
        trail: Trail,
        others: Iterable[Occurrence],
    ) -> None:
        self._documents = documents
        self._symbols = symbols
        self._site = site
        self._keys = {binding.key for binding in trail}
        self._others = others

    def confidence(self, uri: str, name: Name, trail: Trail) -> float:
        """How likely a name that does not resolve to the member should follow its rename."""
        evidence = (0.85 if is_distinctive(name.word) else 0.5) + 0.07 * self._is_near(uri)
        if name.role & Role.KEYWORD or not name.role & (Role.MEMBER | Role.ACCESS):
            return 0.0
        if name.space != self._site.name.space:
            return 0.0
        if name.is_key and len(trail) == 1:
            return evidence * (0.5 if is_distinctive(name.word) else 0.3)
        if trail:
            return evidence * self._as_implementation(trail[0].declarations[0])
        if self._is_built_in(uri, name):
            return 0.0
        owner = self._symbols.owner(uri, name)
        if isinstance(owner, Module) and not self._symbols.is_inferred(uri, name):
            return 0.0
        if isinstance(owner, Module) or (isinstance(owner, Owner) and owner.place.parent):
            return evidence * 0.4
        return evidence * 0.4 if self._rivals else evidence

    def _as_implementation(self, member: Occurrence) -> float:
        """An interface takes its implementations along, and an only implementation its own."""
        fields = self._documents.table(member.uri).fields
        if member.name.holder.type in fields or self._site.name.holder.type in fields:
            return 0.0
        if self._is_abstract(self._site):
            return 0.0 if self._is_abstract(member) else 0.75
        return 0.75 if self._is_abstract(member) and not self._has_concrete_rivals else 0.0

    def _is_built_in(self, uri: str, access: Name) -> bool:
        table, value = self._documents.table(uri), access.of
        if value is None or value.type in table.strings:
            return value is not None
        roles = self._documents.syntaxes[uri].names_of(value)
        return value.text in table.builtins and not any(self._symbols.trail(uri, r) for r in roles)

    def _is_abstract(self, member: Occurrence) -> bool:
        owner = self._symbols.owner(*member)
        interfaces = self._documents.table(member.uri).interfaces
        return isinstance(owner, Owner) and owner.place.type in interfaces

    def _is_near(self, uri: str) -> bool:
        """Whether a document lies beside the member's, or names its module as an import does."""
        home = self._site.uri
        module = basename(dirname(home) if self._documents.table(home).package else home)
        text = self._documents.syntaxes[uri].text
        return dirname(uri) == dirname(home) or module.partition(".")[0] in text

    @cached_property
    def _has_concrete_rivals(self) -> bool:
        return not all(map(self._is_abstract, self._rivals))

    @cached_property
    def _rivals(self) -> list[Occurrence]:
        """The members of the old name that unrelated types declare."""
        return [
            Occurrence(uri, name)
            for uri, name in self._others
            if name.role & Role.MEMBER and not name.is_key and name.space == self._site.name.space
            if self._keys.isdisjoint(binding.key for binding in self._symbols.trail(uri, name))
        ]
