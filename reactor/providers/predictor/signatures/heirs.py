"""The classes that extend or implement another."""

import re
from collections import defaultdict
from collections.abc import Iterator
from posixpath import dirname
from typing import NamedTuple

from reactor.providers.predictor.signatures.code import Code
from reactor.syntax.places import Place
from reactor.syntax.signatures.declarations import Declaration, declarations_around
from reactor.syntax.signatures.table import Grammar

_MOST_GENERATIONS = 4


class Heir(NamedTuple):
    uri: str
    place: Place
    """The class, or the last method of a type whose methods are declared apart."""
    methods: list[Declaration]
    is_certain: bool
    between: tuple["Heir", ...] = ()
    """The classes that it inherits through."""


def methods_of(grammar: Grammar, owner: Place) -> list[Declaration]:
    body = owner.first("body") or owner.first("type") or owner.first("value")
    members = body.follow("*") if body else []
    inner = (member.first("definition") or member for member in members)
    places = (place for place in inner if place.type in grammar.functions)
    return list(filter(None, (next(declarations_around(grammar, at), None) for at in places)))


def heirs_of(code: Code, uri: str, owner: Place, between: tuple[Heir, ...] = ()) -> Iterator[Heir]:
    """Those that say so, and theirs in turn."""
    name = owner.first("name")
    if name is None or len(between) == _MOST_GENERATIONS:
        return
    for other, token in code.tokens(name.text, uri):
        grammar = code.grammar(other)
        heir = next((at for at in token.upwards() if at.type in grammar.classes), None)
        if heir is None or not _is_base(grammar, heir, token):
            continue
        definition = code.definition(other, token)
        if definition in (None, (uri, name.start)):
            is_certain = definition is not None and all(each.is_certain for each in between)
            found = Heir(other, heir, methods_of(grammar, heir), is_certain, between)
            yield found
            yield from heirs_of(code, other, heir, (*between, found))


def lookalikes_of(code: Code, uri: str, wanted: list[Declaration]) -> Iterator[Heir]:
    """The types that have all of some methods, with the same types in their signatures."""
    types: dict[tuple[str, str], list[tuple[str, Declaration]]] = defaultdict(list)
    for method in wanted:
        for other, found in code.declarations(method.name.text, uri):
            receiver = found.place.first(f"{found.grammar.attached} * type")
            if found.is_function and receiver:
                types[dirname(other), receiver.text.lstrip("*")].append((other, found))
    for found_in in types.values():
        if len(found_in) == len(wanted):
            other, last = max(found_in, key=lambda each: (each[0], each[1].place.start))
            yield Heir(other, last.place, [method for _, method in found_in], is_certain=False)


def _is_base(grammar: Grammar, heir: Place, token: Place) -> bool:
    bases = (base for path in grammar.classes[heir.type] for base in heir.follow(path))
    return any(base.start + len(re.split(r"[<\[(]", base.text)[0]) == token.end for base in bases)
