"""From any name to its declarations. Members and keywords take a little type inference."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple
from weakref import proxy

from reactor.syntax.effort import spend
from reactor.syntax.names import Name
from reactor.syntax.places import Place
from reactor.syntax.scopes import Binding, Documents, Module, Occurrence, Scopes, Trail, module_at
from reactor.syntax.table import Role

_MAX_ALIASES = 8


class Owner(NamedTuple):
    """A class, struct or interface; or a whole file, for members that lie outside any."""

    uri: str
    place: Place

    @property
    def key(self) -> tuple[str, tuple[int, int]]:
        return self.uri, self.place.key


class Symbols:
    """Resolves names across documents. The `synonyms` count as one name.

    A type and its instances are not told apart, nor are a function and its result.
    """

    def __init__(self, documents: Documents, synonyms: Sequence[str] = ()) -> None:
        self._documents = documents
        me = proxy(self)  # A cycle would keep the trees alive until a collection.
        lookups = partial(Symbols._exported_member, me), partial(Symbols._imported, me)
        self._scopes = Scopes(documents, synonyms, *lookups)

    def trail(self, uri: str, name: Name) -> Trail:
        """The binding that a name refers to, then those that it imports or overrides."""
        role = name.role
        if role & Role.USE and self._documents.table(uri).self_is_implied:
            return (self._member_trail(uri, name) if name.of else ()) or self._bare(uri, name)
        if role & (Role.MEMBER | Role.ACCESS):
            return self._member_trail(uri, name)
        if role & Role.KEYWORD:
            return self._parameter(uri, name)
        if role & (Role.USE | Role.DECLARATION | Role.OUTER):
            trail = self._scopes.variable(uri, name)
            if trail and (first := trail[0].declarations[0]).name.role & Role.MEMBER:
                return self._member_trail(*first)
            return trail
        if role & Role.EXPORT:
            return self._scopes.export(uri, name.word)
        return self._imported(uri, name.of, name.word) if name.of else ()

    def owner(self, uri: str, name: Name) -> Owner | Module | None:
        """Whose member a name is, if that can be told."""
        if name.of and not name.scope:
            return self.type_of(uri, name.of)
        if not name.role & Role.MEMBER:
            return None
        owners = self._documents.table(uri).owners
        places = (name.scope or name.holder).upwards()
        return Owner(uri, next(at for at in places if at.type in owners or not at.parent))

    def is_inferred(self, uri: str, name: Name) -> bool:
        """Whether a name's trail rests on the type of some value, and not on scopes alone."""
        if name.of is None or not name.role & (Role.ACCESS | Role.INFORMAL):
            return False
        owner = self.owner(uri, name)
        if not isinstance(owner, Owner):
            return False
        table = self._documents.table(uri)
        if name.of.text in table.selves:
            return owner.place.parent is None
        found = self._definition_at(uri, name.of)
        return found is None or not (
            found.name.holder.key == owner.place.key
            or (self.is_in_exports(uri, name) and _holds(found.name, owner))
            or (table.receiver and found.name.token.sits_in(table.receiver))
        )

    def is_in_exports(self, uri: str, name: Name) -> bool:
        """Whether a name is a member of the object that its document exports as a whole."""
        owner, exports = self.owner(uri, name), self._exports(uri)
        return isinstance(owner, Owner) and exports is not None and owner.key == exports.key

    def definition(self, uri: str, name: Name) -> Occurrence | None:
        """Where a name was first declared, behind any imports and aliases."""
        for _ in range(_MAX_ALIASES):
            if not (trail := self.trail(uri, name)):
                return Occurrence(uri, name) if name.role & Role.IMPORT else None
            found = next((b.declarations[0] for b in trail if not _is_import(b)), None)
            uri, name = found or trail[-1].declarations[0]
            first = self._name_at(uri, name.of) if name.role & Role.ALIAS and name.of else None
            if first is None:
                return Occurrence(uri, name)
            name = first
        return None

    def type_of(self, uri: str, place: Place) -> Owner | Module | None:
        """What an expression or a type stands for."""
        return self._scopes.once(("type", uri, place.key), lambda: self._infer(uri, place), None)

    def _exports(self, uri: str) -> Owner | None:
        value = self._documents.syntaxes[uri].whole_export
        owner = self.type_of(uri, value) if value else None
        if not isinstance(owner, Owner) or owner.place.parent is None:
            return None
        # The members of a class belong to its instances, which only inference can find.
        return None if owner.place.type in self._documents.table(owner.uri).scopes else owner

    def _exported_member(self, uri: str, word: str) -> Trail:
        exports = self._exports(uri) if any(self._scopes.names(uri, word)) else None
        return self._members(exports, word) if exports else ()

    def _source(self, uri: str, specifier: Place) -> Owner | Module | None:
        is_path = self._documents.table(uri).path_starts
        return self.type_of(uri, specifier) if is_path else module_at(uri, specifier)

    def _imported(self, uri: str, specifier: Place, word: str) -> Trail:
        source = self._source(uri, specifier)
        if isinstance(source, Owner):
            return self._members(source, word) or self._members(source, word, "method")
        return self._scopes.exported(source, word) if source else ()

    def _bare(self, uri: str, name: Name) -> Trail:
        """A local variable, else a member of a type around the name, else an import."""
        local = () if name.space else self._scopes.local(uri, name)
        scope = local[0].declarations[0].name.scope if local else None
        scopes = self._documents.table(uri).scopes
        for place in name.token.upwards():
            is_body = place.parent and scopes.get(place.type) == "namespace"
            owner = Owner(uri, place.parent) if is_body and place.parent else None
            if owner and (trail := self._members(owner, name.word, name.space)):
                return trail
            if scope and scope.key == place.key:
                return local
        return self._scopes.top_level(uri, name.word)

    def _member_trail(self, uri: str, name: Name) -> Trail:
        owner = self.owner(uri, name)
        if isinstance(owner, Module):
            return self._scopes.exported(owner, name.word)
        if owner is None:
            return ()
        trail = self._members(owner, name.word, name.space)
        return self._scopes.variable(uri, name) if name.role & Role.USE and not trail else trail

    def _members(self, owner: Owner, word: str, space: str = "") -> Trail:
        def find() -> Trail:
            own = self._by_owner(owner, word).get((owner.key, space))
            if own and own[0].name.holder.type in self._documents.table(owner.uri).fields:
                return (Binding((owner.key, space), own),)
            sources = (*self._extensions(owner, word), *self._bases(owner))
            inherited = {b.key: b for base in sources for b in self._members(base, word, space)}
            return (*([Binding((owner.key, space), own)] if own else ()), *inherited.values())

        return self._scopes.once(("members", owner.key, word, space), find, ())

    def _by_owner(self, near: Owner, word: str) -> dict[object, list[Occurrence]]:
        uri, table = near.uri, self._documents.table(near.uri)
        # Only a method with a receiver is declared outside its owner.
        is_open = not near.place.parent or (table.receiver and near.place.type in table.scopes)
        within = None if is_open else near.place

        def group() -> dict[object, list[Occurrence]]:
            members: dict[object, list[Occurrence]] = {}
            for found in self._scopes.possible_members(uri, word, within):
                owner = self.owner(*found) if found.name.role & Role.MEMBER else None
                if isinstance(owner, Owner):
                    members.setdefault((owner.key, found.name.space), []).append(found)
            return members

        return self._scopes.once(("owners", uri, word, within and within.key), group, {})

    def _bases(self, owner: Owner) -> Iterator[Owner]:
        for path in self._documents.table(owner.uri).owners.get(owner.place.type, ()):
            for place in owner.place.follow(path):
                if isinstance(base := self.type_of(owner.uri, place), Owner):
                    yield base

    def _extensions(self, owner: Owner, word: str) -> Iterator[Owner]:
        """The blocks that add members to a type: in its own document, and any that says `word`."""
        how = self._documents.table(owner.uri).extension
        if how is None or (name := owner.place.first("name")) is None:
            return
        spend(len(self._documents.syntaxes))
        for uri, syntax in self._documents.syntaxes.items():
            if uri == owner.uri or self._scopes.may_extend(uri, name.text, word):
                heads = syntax.extension_heads.get(name.text, ())
                for block in filter(None, (syntax.root.leaf_at(at).parent for at in heads)):
                    extended = block.type == how[1] and self._type_along(uri, block, how[2:])
                    if isinstance(extended, Owner) and extended.key == owner.key:
                        yield Owner(uri, block)

    def _parameter(self, uri: str, keyword: Name) -> Trail:
        table, callee = self._documents.table(uri), keyword.of
        found = self._definition_at(uri, callee) if callee else None
        if callee is None or found is None:
            return ()
        if found.name.holder.type in table.owners or callee.text in table.selves:
            owner = self.type_of(uri, callee)
            if not isinstance(owner, Owner):
                return ()
            if not (constructors := self._members(owner, table.constructor)):
                return self._members(owner, keyword.word)
            found = constructors[0].declarations[-1]
        trail = self._scopes.in_scope(found.uri, found.name.holder, keyword.word)
        return trail if trail and any(d.name.is_parameter for d in trail[0].declarations) else ()

    def _infer(self, uri: str, place: Place) -> Owner | Module | None:
        table = self._documents.table(uri)
        if place.type in table.owners:
            return Owner(uri, place)
        if place.node.child_count == 0:
            if place.text in table.supers:
                return next(self._bases(self._enclosing(uri, place)), None)
            return self._type_of_token(uri, place)
        found = self._type_along(uri, place, table.types.get(place.type, ()))
        return self._element_of(found) if place.type in table.subscripts else found

    def _type_along(self, uri: str, place: Place, paths: Sequence[str]) -> Owner | Module | None:
        parts = (place.first(path) for path in paths)
        return next(filter(None, (self.type_of(uri, part) for part in parts if part)), None)

    def _element_of(self, found: Owner | Module | None) -> Owner | Module | None:
        """A collection with no name of its own already stands for its elements."""
        if not isinstance(found, Owner):
            return found
        paths = self._documents.table(found.uri).elements
        return self._type_along(*found, paths) if any(map(found.place.first, paths)) else found

    def _type_of_token(self, uri: str, token: Place) -> Owner | Module | None:
        table, name = self._documents.table(uri), self._name_at(uri, token)
        is_self = token.text in table.selves
        if (found := self.definition(uri, name) if name else None) is None:
            if name and name.of:
                return self._inside(self.owner(uri, name), name.word)
            if any(map(token.sits_in, table.path_starts)):
                return Module(uri, token.text)
            return self._enclosing(uri, token) if is_self else None
        if is_self and found.name.is_parameter:
            return self._enclosing(uri, found.name.token)
        return self._declared_type(*found)

    def _declared_type(self, uri: str, name: Name) -> Owner | Module | None:
        holder = name.holder
        if name.of and name.role & Role.MODULE:
            return module_at(uri, name.of)
        if name.of and name.role & Role.IMPORT:
            return self._inside(self._source(uri, name.of), name.word)
        if name.of and name.role & Role.ELEMENT:
            return self._element_of(self.type_of(uri, name.of))
        if name.is_shorthand or not (name.token.parent is holder or name.start == holder.start):
            return None
        is_listed = name.start > holder.start and name.token.is_preceded_by(r",\s*")
        if is_listed and not holder.first("type"):
            return None  # The `b` of `var a, b = x, y`.
        is_assigned = name.role & Role.MEMBER and holder.field == "left"
        return self.type_of(uri, holder.parent if is_assigned and holder.parent else holder)

    def _inside(self, module: Owner | Module | None, word: str) -> Module | None:
        if not isinstance(module, Module):
            return None
        submodule = self._documents.table(module.importer).submodule
        return Module(module.importer, submodule(module.specifier, word)) if submodule else None

    def _enclosing(self, uri: str, place: Place) -> Owner:
        """What `self` or `this` means at a place."""
        table = self._documents.table(uri)
        while (parent := place.parent) and place.type not in table.unbound:
            is_member = place.field == "body" or table.scopes.get(place.type, "block") != "block"
            if is_member and parent.type in table.owners:
                if table.extension and parent.type == table.extension[1]:
                    extended = self._type_along(uri, parent, table.extension[2:])
                    return extended if isinstance(extended, Owner) else Owner(uri, parent)
                return Owner(uri, parent)
            place = parent
        return Owner(uri, self._documents.syntaxes[uri].root)

    def _name_at(self, uri: str, token: Place) -> Name | None:
        return next(reversed(self._documents.syntaxes[uri].names_of(token)), None)

    def _definition_at(self, uri: str, expression: Place) -> Occurrence | None:
        """The definition of the name that an expression such as `shop.Cart` ends in."""
        name = self._name_at(uri, expression.leaf_at(expression.end - 1))
        return self.definition(uri, name) if name else None


def _holds(declaration: Name, owner: Owner) -> bool:
    return declaration.holder.start <= owner.place.start < declaration.holder.end


def _is_import(binding: Binding) -> bool:
    return bool(binding.declarations[0].name.role & Role.IMPORT)
