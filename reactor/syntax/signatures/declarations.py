"""Functions, parameters, fields and variables, with their names and types."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from reactor.syntax.places import Place
from reactor.syntax.signatures.table import Grammar, Slot


class Parameter(NamedTuple):
    name: str
    type: str
    text: str
    """As it would be written on its own."""
    is_optional: bool
    takes: Literal["one", "keyword", "rest", "named rest"]


class Signature(NamedTuple):
    """What a declaration tells its users. A variable has a type and no parameters."""

    parameters: tuple[Parameter, ...]
    type: str


class Entry(NamedTuple):
    """A parameter where it stands. In `a, b int`, the span of `a` holds no type."""

    parameter: Parameter
    start: int
    end: int
    declaration: "Declaration"


class Declaration:
    def __init__(self, grammar: Grammar, place: Place, slot: Slot, name: Place) -> None:
        self.grammar, self.place, self.name = grammar, place, name
        self._slot = slot
        self.is_function = place.type in grammar.functions

    @cached_property
    def type(self) -> Place | None:
        return self.place.first(self._slot.type)

    @property
    def value(self) -> Place | None:
        return self.place.first(self._slot.value)

    @cached_property
    def body(self) -> Place | None:
        return self.place.first("body") if self.is_function else None

    @cached_property
    def parameter_list(self) -> Place | None:
        return self.place.first("parameters") if self.is_function else None

    @cached_property
    def head(self) -> range:
        """From the name or the type, whichever is first, to the end of the signature."""
        parts = [part for part in (self.name, self.parameter_list, self.type) if part]
        return range(min(part.start for part in parts), max(part.end for part in parts))

    @property
    def is_garbled(self) -> bool:
        body = self.body.node if self.body else None
        parts = (part for part in self.place.node.children if part != body)
        return any(part.has_error for part in parts)

    @cached_property
    def signature(self) -> Signature:
        return Signature(tuple(entry.parameter for entry in self.entries), spelling(self.type))

    @cached_property
    def owner(self) -> Place | None:
        """The class or interface that it is a member of."""
        for place in self.place.upwards():
            if place.type in self.grammar.classes:
                return place
            if place is not self.place and place.type in self.grammar.functions:
                break
        return None

    @property
    def is_constructor(self) -> bool:
        class_name = self.owner and self.owner.first("name")
        return class_name is not None and self.name.text == (
            self.grammar.constructor or class_name.text
        )

    @property
    def is_abstract(self) -> bool:
        """Whether it is a method that every implementation of its owner has to have."""
        if not (self.is_function and self.owner):
            return False
        if self.body is None:
            return not self.place.first("?")
        parent, pattern = self.place.parent, self.grammar.abstract_method
        whole = parent if parent and parent.first("definition") else self.place
        return bool(pattern and re.match(pattern, whole.text))

    @cached_property
    def receiver(self) -> Place | None:
        first = self.parameter_list.first("*") if self.parameter_list else None
        if first is None or not re.match(self.grammar.receiver, first.text):
            return None
        return first if self.owner or first.text == "self" else None

    @cached_property
    def entries(self) -> list[Entry]:
        """The parameters that calls give in brackets."""
        grammar, is_keyword = self.grammar, False
        entries: list[Entry] = []
        places = self.parameter_list.follow("*") if self.parameter_list else []
        for place in places[self.receiver is not None :]:
            if not re.match(grammar.marker, place.text):
                entries += _entries(grammar, place, is_keyword)
            is_keyword = is_keyword or bool(grammar.keyword and place.text.startswith("*"))
        return entries


def spelling(type: Place | None) -> str:
    return " ".join(type.text.split()) if type else ""


def declarations_around(grammar: Grammar, place: Place) -> Iterator[Declaration]:
    """The named functions and the variables at or above a place, innermost first."""
    for at in place.upwards():
        slot = grammar.functions.get(at.type) or grammar.variables.get(at.type)
        if slot and (names := _names(at, slot)):
            name = next((name for name in names if name.start == place.start), names[0])
            yield Declaration(grammar, at, slot, name)


def declared_by(grammar: Grammar, token: Place) -> Declaration | None:
    """The function, parameter, field or variable whose name a token is."""
    holder = token.parent
    if holder and (slot := grammar.parameters.get(holder.type)):
        is_name = any(name.start == token.start for name in _names(holder, slot))
        return Declaration(grammar, holder, slot, token) if is_name else None
    # A function that is assigned to a name lies beside that name, and not above it.
    values = (holder.first(path) for path in ("value", ".. right")) if holder else ()
    function = next((at for at in values if at and at.type in grammar.functions), None)
    for place in filter(None, (function, token)):
        nearest = next(declarations_around(grammar, place), None)
        if nearest and nearest.name.start == token.start:
            return nearest
    return None


def _names(place: Place, slot: Slot) -> list[Place]:
    return next(filter(None, map(place.follow, slot.names)), [])


def _entries(grammar: Grammar, place: Place, is_keyword: bool) -> Iterator[Entry]:
    slot = grammar.parameters.get(place.type)
    names = _names(place, slot) if slot else [place]
    takes: Literal["one", "keyword", "rest", "named rest"] = "keyword" if is_keyword else "one"
    if re.match(grammar.named_rest, place.text):
        takes = "named rest"
    elif re.match(grammar.rest, place.text):
        takes = "rest"
    for name in names or [place]:
        declared = Declaration(grammar, place, slot or Slot(), name)
        type = spelling(declared.type)
        is_optional = bool(
            takes.endswith("rest") or declared.value or re.match(grammar.optional, place.text)
        )
        start, end, text = place.start, place.end, place.text
        if len(names) > 1:
            start, text = name.start, f"{name.text} {type}"
            end = end if name is names[-1] else name.end
        parameter = Parameter(name.text if names else "", type, text, is_optional, takes)
        yield Entry(parameter, start, end, declared)
