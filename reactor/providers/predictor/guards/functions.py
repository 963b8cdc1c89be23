"""A function, as far as a null check is concerned."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from reactor.syntax import Syntax
from reactor.syntax.places import Place
from reactor.syntax.statements import statement_around
from reactor.syntax.statements.table import Guards, Statements, naming

_NEAREST = 8
_LONGEST_BODY = 20_000


class Parameter(NamedTuple):
    name: str
    type: str
    position: int


class Function:
    def __init__(self, syntax: Syntax, table: Statements, guards: Guards, place: Place) -> None:
        self.syntax, self.table, self.guards, self.place = syntax, table, guards, place

    @cached_property
    def name(self) -> str:
        return self._text_at("name")

    @cached_property
    def result(self) -> str:
        return self._text_at(self.guards.result).lstrip(": ")

    @cached_property
    def body(self) -> str:
        return self._text_at("body")[:_LONGEST_BODY]

    @cached_property
    def parameters(self) -> list[Parameter]:
        assert self.syntax.table is not None
        places = (place for path in self.guards.parameters for place in self.place.follow(path))
        matches = (re.fullmatch(self.guards.parameter, at.text, re.DOTALL) for at in places)
        named = [
            (name, match["type"].lstrip(": "))
            for match in filter(None, matches)
            for name in match["names"].split(", ")
            if name not in self.syntax.table.selves
        ]
        return [Parameter(name, type, position) for position, (name, type) in enumerate(named)]

    @cached_property
    def statements(self) -> list[Place]:
        """Those of its body, less the docstring."""
        assert self.syntax.table is not None
        body = self.place.first("body")
        found = body.follow("*") if body and body.type in self.table.containers else []
        if len(found) == 1 and found[0].type in self.table.containers:
            found = found[0].follow("*")
        path = self.syntax.table.docstring
        docstring = self.place.first(path) if path else None
        return [place for place in found if not (docstring and place.start == docstring.start)]

    def admits_null(self, type: str) -> bool:
        if re.search(self.guards.nullable, type):
            return True
        definition = self.guards.nullable_definition
        return bool(definition and type and naming(definition, type).search(self.syntax.text))

    def siblings(self, *, every: bool) -> Iterator[tuple["Function", int]]:
        """The functions beside it, or the nearest few, and how many statements away each is."""
        own = statement_around(self.table, self.place)
        if own is None or own.parent is None:
            return
        starts = [node.start_byte for node in own.parent.node.named_children if not node.is_extra]
        index = bisect_left(starts, own.start)
        for n, start in enumerate(starts):
            if n != index and (every or abs(n - index) <= _NEAREST):
                statement = next(
                    (at for at in own.parent.leaf_at(start).upwards() if at.depth == own.depth), own
                )
                for path in self.guards.siblings:
                    if (place := statement.first(path)) and place.type in self.guards.functions:
                        yield Function(self.syntax, self.table, self.guards, place), abs(n - index)
                        break

    def _text_at(self, path: str) -> str:
        place = self.place.first(path)
        return place.text if place else ""
