"""The calls that reach a function."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial

from reactor.providers.predictor.signatures.code import Code
from reactor.providers.predictor.signatures.heirs import heirs_of
from reactor.syntax.names import offsets_of
from reactor.syntax.places import Place
from reactor.syntax.scopes import Module
from reactor.syntax.signatures.calls import CallSite, call_of
from reactor.syntax.signatures.declarations import Declaration, declared_by
from reactor.syntax.table import Role

RESOLVED, _INFERRED, _OVERLOADED, _SAME_NAME, _COMMON_NAME = 1.0, 0.93, 0.7, 0.75, 0.45


class Caller:
    """A call that goes by a function's name. To tell if it means it is dear, so ask that last."""

    def __init__(self, uri: str, call: CallSite, weigh: Callable[[], float]) -> None:
        self.uri, self.call, self._weigh = uri, call, weigh

    @cached_property
    def certainty(self) -> float:
        """That it calls this function and no other. It is 0 for a call of a namesake."""
        return self._weigh()


def callers_of(code: Code, uri: str, function: Declaration) -> Iterator[Caller]:
    names = [function.name]
    if function.is_constructor and function.owner:
        by_class = function.owner.follow("name")
        names = by_class + names if function.grammar.constructor else by_class
        yield from _super_calls(code, uri, function.owner)
    for name in names:
        yield from _calls_by(code, uri, function, name)


def _calls_by(code: Code, uri: str, function: Declaration, name: Place) -> Iterator[Caller]:
    tokens = list(code.tokens(name.text, uri, beside="("))
    rivals = _overloads(function, (token for other, token in tokens if other == uri))

    def weigh(other: str, token: Place) -> float:
        if definition := code.definition(other, token):
            targets = (uri, name.start), (uri, function.name.start), code.definition(uri, name)
            certainty = _resolved(code, other, token) if definition in targets else 0.0
        else:
            certainty = _guessed(code, other, token, function)
        return min(certainty, _OVERLOADED if rivals else RESOLVED)

    for other, token in tokens:
        call = call_of(code.grammar(other), token)
        if call and not any(call.fits(rival.signature.parameters) for rival in rivals):
            yield Caller(other, call.as_call_of(function), partial(weigh, other, token))


def _overloads(function: Declaration, tokens: Iterable[Place]) -> list[Declaration]:
    """The other functions that some tokens declare beside it."""
    siblings = function.place.parent
    if siblings is None or function.grammar.attached:
        return []
    return [
        found
        for token in tokens
        if token.depth == function.name.depth and siblings.start <= token.start < siblings.end
        if (found := declared_by(function.grammar, token))
        if found.is_function and found.name.start != function.name.start
    ]


def _resolved(code: Code, uri: str, token: Place) -> float:
    name = code.name(uri, token)
    assert name is not None
    is_rebound = any(len(each.declarations) > 1 for each in code.symbols.trail(uri, name))
    is_doubtful = is_rebound or name.is_garbled or code.symbols.is_inferred(uri, name)
    return _INFERRED if is_doubtful else RESOLVED


def _guessed(code: Code, uri: str, token: Place, function: Declaration) -> float:
    """For a method of something whose type is unknown. A long name is seldom another's."""
    name, grammar = code.name(uri, token), function.grammar
    if name is None or not name.role & Role.ACCESS or function.is_constructor:
        return 0.0
    is_member = function.owner or function.name.type != "identifier"
    owner = code.symbols.owner(uri, name)
    if not is_member or (isinstance(owner, Module) and grammar.attached):
        return 0.0
    is_compound = "_" in name.word or not name.word[1:].islower()
    return _SAME_NAME if is_compound and not isinstance(owner, Module) else _COMMON_NAME


def _super_calls(code: Code, uri: str, owner: Place) -> Iterator[Caller]:
    for heir in heirs_of(code, uri, owner):
        grammar = code.grammar(heir.uri)
        if not heir.between:
            for offset in offsets_of(grammar.super_call, heir.place.text):
                if call := call_of(grammar, heir.place.leaf_at(heir.place.start + offset)):
                    yield Caller(heir.uri, call, lambda: _INFERRED)
