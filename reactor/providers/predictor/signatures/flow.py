"""The declarations that a value passes to or comes from, one step away."""

from collections.abc import Iterable, Iterator
from itertools import islice

from reactor.providers.predictor.signatures.callers import callers_of
from reactor.providers.predictor.signatures.code import Code, Declared
from reactor.syntax.names import offsets_of
from reactor.syntax.places import Place
from reactor.syntax.signatures.calls import call_at, call_of
from reactor.syntax.signatures.declarations import Declaration, declarations_around

_MOST_USES = 16


def neighbours(
    code: Code, origin: Declared, function: Declaration | None, *, is_wider: bool
) -> Iterator[Declared]:
    """`function` is the one that `origin` is a parameter of. A wider type suits old arguments."""
    uri, declaration = origin
    found = [] if declaration.is_function else [_source(code, uri, declaration.value)]
    targets = {origin.key, code.definition(uri, declaration.name)}
    most = None if code.request.exhaustive else _MOST_USES
    for other, token in islice(_mentions(code, origin, function), most):
        if (other, token.start) != origin.key:
            value = _value_of(code, other, token, is_called=declaration.is_function)
            if value and code.definition(other, token) in targets:
                found += _partners(code, other, value)
    if function and not is_wider:
        found += islice(_arguments(code, uri, function, declaration), most)
    return filter(None, found)


def _mentions(
    code: Code, origin: Declared, function: Declaration | None
) -> Iterable[tuple[str, Place]]:
    word = origin.declaration.name.text
    if function is None:
        return code.tokens(word, origin.uri)
    place = function.place
    return ((origin.uri, place.leaf_at(place.start + at)) for at in offsets_of(word, place.text))


def _value_of(code: Code, uri: str, token: Place, *, is_called: bool) -> Place | None:
    """The expression that a name ends, such as `order.id` or `order.total()`."""
    if is_called:
        call = call_of(code.grammar(uri), token)
        return call.place if call else None
    name = code.name(uri, token)
    is_member = name and name.of and name.holder.start == name.of.start < token.start
    return name.holder if name and is_member else token


def _source(code: Code, uri: str, value: Place | None) -> Declared | None:
    if value is None:
        return None
    call = call_at(code.grammar(uri), value)
    named = call.callee if call else value
    is_name = named.text.replace("::", "").replace(".", "").isidentifier()
    found = code.declaration(uri, named) if is_name else None
    return found if found and found.declaration.is_function == (call is not None) else None


def _partners(code: Code, uri: str, value: Place) -> Iterator[Declared | None]:
    grammar = code.grammar(uri)
    around = list(declarations_around(grammar, value))
    if any(map(value.sits_in, grammar.results)):
        function = next((at for at in value.upwards() if at.type in grammar.functions), None)
        yield from (Declared(uri, each) for each in around if each.place is function)
    if around and not around[0].is_function and _is(around[0].value, value):
        yield Declared(uri, around[0])
    for place in list(value.upwards())[1:4]:
        if paths := grammar.assignments.get(place.type):
            target, source = map(place.first, paths)
            if _is(source, value) or _is(target, value):
                yield _source(code, uri, target if _is(source, value) else source)
        elif (call := call_at(grammar, place)) and not call.has_spread:
            callee = code.declaration(uri, call.callee)
            if callee and callee.declaration.is_function:
                call, entries = call.as_call_of(callee.declaration), callee.declaration.entries
                bound = call.bind(callee.declaration.signature.parameters) or ()
                for index, argument in zip(bound, call.arguments, strict=False):
                    if index >= 0 and _is(argument.value, value):
                        yield Declared(callee.uri, entries[index].declaration)


def _arguments(
    code: Code, uri: str, function: Declaration, parameter: Declaration
) -> Iterator[Declared | None]:
    for caller in callers_of(code, uri, function):
        bound = caller.call.bind(function.signature.parameters) or ()
        for index, argument in zip(bound, caller.call.arguments, strict=False):
            if index >= 0 and function.entries[index].declaration is parameter and caller.certainty:
                yield _source(code, caller.uri, argument.value)


def _is(place: Place | None, other: Place) -> bool:
    return place is not None and (place.start, place.end) == (other.start, other.end)
