"""From a name to its declarations, through scopes and imports."""

import re
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from posixpath import dirname
from typing import NamedTuple, TypeVar, cast

from reactor.syntax.effort import spend
from reactor.syntax.files import Files, path_of
from reactor.syntax.names import BORROWED, Name
from reactor.syntax.places import Place
from reactor.syntax.table import Language, Role
from reactor.syntax.tree import Syntax

T = TypeVar("T")

_MAX_NESTING = 40


class Occurrence(NamedTuple):
    uri: str
    name: Name


class Binding(NamedTuple):
    """What one scope, module or type declares under one name."""

    key: Hashable
    declarations: Sequence[Occurrence]


class Module(NamedTuple):
    """A module as `importer` spells it. It need not be among the documents."""

    importer: str
    specifier: str


Trail = tuple[Binding, ...]
"""The binding that a name refers to, then those that it imports or overrides."""


class Documents:
    """The documents that names may lead into."""

    def __init__(self, syntaxes: Mapping[str, Syntax]) -> None:
        self.syntaxes = syntaxes
        self._located: dict[Module, list[str]] = {}
        self._packages: dict[str, list[str]] = {}

    def table(self, uri: str) -> Language:
        table = self.syntaxes[uri].table
        assert table is not None
        return table

    def of_module(self, module: Module) -> list[str]:
        if module not in self._located:
            table = self.table(module.importer)
            spend(20 + len(self.syntaxes))
            paths = table.locate(self._files, path_of(module.importer), module.specifier)
            uris = [self._files.uris[path] for path in paths]
            self._located[module] = [uri for uri in uris if self.syntaxes[uri].has_grammar]
        return self._located[module]

    def of_package(self, uri: str) -> list[str]:
        """The documents whose top level is one scope with that of `uri`."""
        package = self.syntaxes[uri].package
        if package is None:
            return [uri]
        if uri not in self._packages:
            files, is_spread = self._files, self.table(uri).package_spans_folders
            paths = files.uris if is_spread else files.inside(dirname(path_of(uri)))
            siblings = (files.uris[path] for path in paths)
            members = [other for other in siblings if self.syntaxes[other].package == package]
            self._packages.update(dict.fromkeys(members, members))
        return self._packages.get(uri, [uri])

    @cached_property
    def _files(self) -> Files:
        syntaxes = self.syntaxes
        return Files(syntaxes, lambda uri: syntaxes[uri].text, lambda uri: syntaxes[uri].package)


class Scopes:
    """Resolves variables and imports.

    The `synonyms` count as one name, which is how code reads in the middle of a rename.
    `exported_member` looks a word up in the object that a document exports as a whole, and
    `imported` in what the source of an import stands for.
    """

    def __init__(
        self,
        documents: Documents,
        synonyms: Sequence[str],
        exported_member: Callable[[str, str], Trail],
        imported: Callable[[str, Place, str], Trail],
    ) -> None:
        self._imported = imported
        self._exported_member = exported_member
        self.documents = documents
        self._synonyms = synonyms
        self._answers: dict[Hashable, object] = {}
        self._nesting = 0

    def names(self, uri: str, word: str, within: Place | None = None) -> Iterator[Name]:
        """Where `word` or a synonym stands in a document, `word` first."""
        for spelling in self._spellings(word):
            yield from self.documents.syntaxes[uri].names(spelling, within)

    def declaring_names(self, uri: str, word: str, *, top_level: bool = False) -> Iterator[Name]:
        for spelling in self._spellings(word):
            yield from self.documents.syntaxes[uri].declaring_names(spelling, top_level=top_level)

    def shared_names(self, uri: str, word: str, *, top_level: bool = False) -> Iterator[Occurrence]:
        """The same, and in those files of its package that may declare it."""
        package = self.documents.of_package(uri)

        def sharing() -> set[str]:
            spend(len(package))
            return {sibling for sibling in package if self._may_export(sibling, word)}

        others = self.once(("sharing", package[0], word), sharing, set[str]())
        for sibling in sorted({uri, *others}):
            for name in self.declaring_names(sibling, word, top_level=top_level):
                yield Occurrence(sibling, name)

    def possible_members(self, uri: str, word: str, within: Place | None) -> Iterator[Occurrence]:
        if within is None:
            return self.shared_names(uri, word)
        return (Occurrence(uri, name) for name in self.names(uri, word, within))

    def may_extend(self, uri: str, name: str, word: str) -> bool:
        """Whether a document may add the member `word` to another document's type `name`."""
        syntax = self.documents.syntaxes[uri]

        def has_its_own() -> bool:
            heading = re.compile(rf"(?m)^(?:{self.documents.table(uri).type_heading})\Z")
            return any(heading.search(syntax.text, max(at - 30, 0), at) for at in offsets)

        if not ((offsets := syntax.offsets(name)) and name in syntax.extension_heads):
            return False
        is_foreign = not self.once(("own type", uri, name), has_its_own, False)
        return is_foreign and any(self.declaring_names(uri, word))

    def variable(self, uri: str, name: Name) -> Trail:
        """What a use or a declaration of a variable, function or type refers to."""
        return self.local(uri, name) or self.top_level(uri, name.word)

    def local(self, uri: str, name: Name) -> Trail:
        table = self.documents.table(uri)
        spend(10 + name.token.depth)
        is_nested, field = False, None
        for place in (name.scope or name.token).upwards():
            kind = table.scopes.get(place.type)
            is_blind = not (kind and place.parent) or (is_nested and kind == "class")
            names = () if is_blind else self._declared(uri, place, name.word)
            if names and f"{place.type}.{field}" not in table.unscoped and _is_visible(names, name):
                if table.rebinds and (latest := _latest(names, name)):
                    return (Binding((uri, latest.start), [Occurrence(uri, latest)]),)
                return self.in_scope(uri, place, name.word)
            field = place.field
            if place.parent and place.field == "body" and not is_nested:
                is_nested = table.scopes.get(place.parent.type) == "function"
            is_nested = is_nested or kind == "class"
        return ()

    def in_scope(self, uri: str, scope: Place, word: str) -> Trail:
        def find() -> Trail:
            names = self._declared(uri, scope, word)
            return self._onwards((uri, scope.key), [Occurrence(uri, name) for name in names])

        return self.once(("scope", uri, scope.key, word), find, ())

    def exported(self, module: Module, word: str) -> Trail:
        """What another document gets when it imports `word` from `module`."""
        uris = self.documents.of_module(module)
        trails = (self.export(uri, word) for uri in uris if self._may_export(uri, word))
        return next(filter(None, trails), ())

    def export(self, uri: str, word: str) -> Trail:
        def find() -> Trail:
            names = [name for name in self.declaring_names(uri, word) if name.role & Role.EXPORT]
            if self.documents.table(uri).package:
                names = [name for name in names if not name.role & BORROWED]
            if not names:
                if self.documents.table(uri).package:
                    return ()
                return self._exported_member(uri, word) or self._starred(uri, word)
            if names[0].role & (Role.DECLARATION | Role.USE):
                return self.variable(uri, names[0])
            return self._onwards((uri, "exports"), [Occurrence(uri, name) for name in names])

        return self.once(("export", uri, word), find, ())

    def once(self, question: Hashable, answer: Callable[[], T], unknown: T) -> T:
        """Remembers an answer. One that depends on itself, or lies too deep, is `unknown`."""
        spend(2 if question in self._answers else 12)
        if question not in self._answers:
            if self._nesting >= _MAX_NESTING:
                return unknown
            self._answers[question] = unknown
            self._nesting += 1
            self._answers[question] = answer()
            self._nesting -= 1
        return cast(T, self._answers[question])

    def _spellings(self, word: str) -> Sequence[str]:
        if word not in self._synonyms:
            return (word,)
        return (word, *(synonym for synonym in self._synonyms if synonym != word))

    def _may_export(self, uri: str, word: str) -> bool:
        syntax = self.documents.syntaxes[uri]
        words = self._spellings(word)
        return not self.documents.table(uri).package or any(map(syntax.may_share, words))

    def _declared(self, uri: str, scope: Place, word: str) -> Sequence[Name]:
        def find() -> Sequence[Name]:
            names = self.names(uri, word, scope)
            return [name for name in names if name.scope and name.scope.key == scope.key]

        return self.once(("declared", uri, scope.key, word), find, ())

    def top_level(self, uri: str, word: str) -> Trail:
        def find() -> Trail:
            declarations = [
                Occurrence(sibling, name)
                for sibling, name in self.shared_names(uri, word, top_level=True)
                if name.scope and name.scope.parent is None and name.role & Role.DECLARATION
                if sibling == uri or not name.role & BORROWED
            ]
            if not declarations:
                # Where exports are spelled out, a star passes names on without declaring them.
                return () if self.documents.table(uri).exporter else self._starred(uri, word)
            if self.documents.table(uri).package and (
                imports := [found for found in declarations if found.name.role & BORROWED]
            ):
                return self._onwards((uri, "imports"), imports)
            return self._onwards((self.documents.of_package(uri)[0], "top"), declarations)

        return self.once(("top", uri, word), find, ())

    def _starred(self, uri: str, word: str) -> Trail:
        specifiers = self.documents.syntaxes[uri].star_imports
        trails = list(filter(None, (self._imported(uri, at, word) for at in specifiers)))
        exact = (trail for trail in trails if trail[0].declarations[0].name.word == word)
        return next(exact, trails[0] if trails else ())

    def _onwards(self, key: Hashable, declarations: Sequence[Occurrence]) -> Trail:
        if not declarations:
            return ()
        for uri, name in declarations:
            source = name.of if name.role & Role.IMPORT else None
            if source and (trail := self._imported(uri, source, name.word)):
                return (Binding(key, declarations), *trail)
        return (Binding(key, declarations),)


def module_at(uri: str, specifier: Place) -> Module:
    quoted = re.search(r"[\"'`](.*?)[\"'`]", specifier.text)
    return Module(uri, quoted[1] if quoted else specifier.text)


def _latest(declarations: Sequence[Name], name: Name) -> Name | None:
    """Of the variables that follow one another under one name, the one in force at `name`."""
    if name.scope:
        return name if name.hidden else None
    in_force = (found for found in declarations if found.hidden and name.start not in found.hidden)
    return max(in_force, key=lambda found: found.start, default=None)


def _is_visible(declarations: Sequence[Name], name: Name) -> bool:
    spend(2 * len(declarations))
    if not declarations or any(found.role & Role.OUTER for found in declarations):
        return False
    return name.scope is not None or any(name.start not in found.hidden for found in declarations)
