"""Calls, and which parameter each argument is for."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from reactor.syntax.places import Place
from reactor.syntax.signatures.declarations import Declaration, Parameter
from reactor.syntax.signatures.table import Grammar

_DEEPEST_CALLEE = 4
_TYPE_ARGUMENTS = re.compile(r"(::)?<.*>$")


class Argument(NamedTuple):
    place: Place
    keyword: str
    """Empty for a positional one, and `**` for any number of keywords."""
    value: Place


class CallSite(NamedTuple):
    place: Place
    callee: Place
    brackets: Place
    arguments: Sequence[Argument]
    has_spread: bool

    def as_call_of(self, function: Declaration) -> "CallSite":
        """Without the receiver, where that is given as an argument."""
        receiver = function.receiver
        is_unbound = re.match(function.grammar.unbound, self.callee.text) and (
            self.callee.text.endswith(function.name.text)
        )
        if receiver and "self" in receiver.text and is_unbound:
            return self._replace(arguments=self.arguments[1:])
        return self

    def bind(self, parameters: Sequence[Parameter]) -> list[int] | None:
        """The index of each argument's parameter, or None if one has none. `**` gets -1."""
        kinds = [parameter.takes for parameter in parameters]
        free = iter([n for n, kind in enumerate(kinds) if kind == "one"])
        rest = kinds.index("rest") if "rest" in kinds else None
        named_rest = kinds.index("named rest") if "named rest" in kinds else None
        named = {"**": -1} | {parameter.name: n for n, parameter in enumerate(parameters)}
        bound: list[int] = []
        for _, keyword, _ in self.arguments:
            index = named.get(keyword, named_rest) if keyword else next(free, rest)
            if index is None or (index in bound and index not in (rest, named_rest, -1)):
                return None
            bound.append(index)
        return bound

    def fits(self, parameters: Sequence[Parameter]) -> bool:
        bound = self.bind(parameters)
        return bound is not None and (
            -1 in bound or all(p.is_optional or n in bound for n, p in enumerate(parameters))
        )


def call_at(grammar: Grammar, place: Place) -> CallSite | None:
    paths = grammar.calls.get(place.type)
    callee = place.first(paths.callee) if paths else None
    brackets = place.first(paths.arguments) if paths else None
    if not (callee and brackets and "argument" in brackets.type) or place.node.has_error:
        return None
    items = brackets.follow("*")
    has_spread = any(item.type in grammar.spreads for item in items)
    return CallSite(place, callee, brackets, [_argument(grammar, at) for at in items], has_spread)


def call_of(grammar: Grammar, token: Place) -> CallSite | None:
    """The call whose callee ends in a token."""
    for place in token.upwards():
        if token.depth - place.depth > _DEEPEST_CALLEE:
            break
        if place.type in grammar.calls:
            call = call_at(grammar, place)
            end = call and call.callee.start + len(_TYPE_ARGUMENTS.sub("", call.callee.text))
            return call if end == token.end else None
    return None


def _argument(grammar: Grammar, place: Place) -> Argument:
    if place.type == grammar.keyword:
        name, value = place.first("name"), place.first("value")
        if name and value:
            return Argument(place, name.text, value)
    return Argument(place, "**" if re.match(grammar.named_rest, place.text) else "", place)
