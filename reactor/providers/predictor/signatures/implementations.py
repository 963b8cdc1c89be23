"""Carries a change to a method of an interface or base class to its implementations."""

import re
from collections.abc import Iterator, Sequence

from reactor.providers.predictor.candidate import Candidate
from reactor.providers.predictor.signatures.changes import Change, origins
from reactor.providers.predictor.signatures.code import Code
from reactor.providers.predictor.signatures.heirs import Heir, heirs_of, lookalikes_of, methods_of
from reactor.providers.predictor.signatures.lists import relisted
from reactor.providers.predictor.signatures.recall import IMPLEMENTATIONS
from reactor.providers.predictor.signatures.stubs import stub_for
from reactor.syntax.places import Place
from reactor.syntax.signatures.declarations import Declaration, Entry, Parameter, Signature
from reactor.text import Edit, Replacement

_DECLARED, _LOOKALIKE, _OPTIONAL, _STUB = 0.92, 0.8, 0.65, 0.55


def follow_method(code: Code, change: Change) -> Iterator[Candidate]:
    method = change.declaration
    owner, name = method.owner, method.name.text
    if owner is None or method.is_constructor:
        return
    for uri, edit, is_certain, is_stub in _edits(code, change, owner):
        if edit and code.request.may_edit(uri):
            was = change.versions[-1].signature.parameters if change.versions else ()
            added = [each for each in method.signature.parameters if each not in was]
            is_optional = bool(added) and all(each.is_optional for each in added)
            confidence = _OPTIONAL if is_optional else _DECLARED if is_certain else _LOOKALIKE
            evidence = {
                "resolved": float(is_certain),
                "stub": float(is_stub),
                "optional": float(is_optional),
            }
            yield Candidate(
                uri,
                edit,
                IMPLEMENTATIONS + name,
                f"implement {name}" if is_stub else f"match the signature of {name}",
                _STUB if is_stub else confidence,
                change.age,
                "implementation",
                evidence,
            )


def _edits(code: Code, change: Change, owner: Place) -> Iterator[tuple[str, Edit, bool, bool]]:
    method = change.declaration
    name, grammar = method.name.text, method.grammar
    if grammar.implicit and method.place.sits_in(grammar.implicit):
        yield from _implicit_edits(code, change, owner)
        return
    for heir in heirs_of(code, change.uri, owner):
        own = [each for each in heir.methods if each.name.text == name]
        if not any(_types(each.signature) == _types(method.signature) for each in own[1:]):
            for each in own:
                edit = _matched(code.text(heir.uri), each, change, is_exact=len(own) > 1)
                yield heir.uri, edit, heir.is_certain, False
        if change.is_new and not own and _must_implement(code, heir, name):
            yield heir.uri, stub_for(code, change, heir), heir.is_certain, True


def _implicit_edits(
    code: Code, change: Change, owner: Place
) -> Iterator[tuple[str, Edit, bool, bool]]:
    method = change.declaration
    others = [m for m in methods_of(method.grammar, owner) if m.name.text != method.name.text]
    heirs = [
        heir
        for heir in lookalikes_of(code, change.uri, others)
        if [len(m.entries) for m in heir.methods] == [len(m.entries) for m in others]
    ]
    lacking = {_receiver(heir.place): heir for heir in heirs}
    implementers = set(lacking)
    for uri, found in code.declarations(method.name.text, change.uri):
        if (receiver := _receiver(found.place)) and (receiver in implementers or not others):
            lacking.pop(receiver, None)
            yield uri, _matched(code.text(uri), found, change, is_exact=True), False, False
    for heir in lacking.values() if change.is_new else ():
        yield heir.uri, stub_for(code, change, heir), False, True


def _receiver(method: Place) -> str:
    type = method.first("receiver * type")
    return type.text.lstrip("*") if type else ""


def _must_implement(code: Code, heir: Heir, name: str) -> bool:
    """Whether it is the first concrete class in its line, and inherits no such method."""

    def is_partial(each: Heir) -> bool:
        return bool(re.match(code.grammar(each.uri).abstract_class, each.place.text))

    inherited = {
        method.name.text for base in heir.between for method in base.methods if method.body
    }
    return not is_partial(heir) and all(map(is_partial, heir.between)) and name not in inherited


def _types(signature: Signature) -> list[str]:
    """Without qualifiers, which differ from one package to the next."""
    types = [parameter.type for parameter in signature.parameters]
    return [re.sub(r"\w+(\.|::)", "", type) for type in types]


def _matched(text: str, method: Declaration, change: Change, *, is_exact: bool) -> Edit:
    """Makes to an implementation the change that was made to its model."""
    new, own = change.declaration.signature, method.signature
    for old, _ in reversed(change.versions):
        if len(old.parameters) != len(own.parameters) or not method.parameter_list:
            continue
        if is_exact and _types(old) != _types(own):
            continue
        parts: list[Replacement] = []
        if not _has_followed(own.parameters, old.parameters, new.parameters):
            items = _parameters(text, method.entries, old.parameters, new.parameters)
            spans = [(entry.start, entry.end) for entry in method.entries]
            parts += relisted(text, method.parameter_list, spans, items).replacements
        parts += _result(method, old.type, change.declaration)
        if parts:
            return Edit.of(parts)
    return Edit()


def _has_followed(
    own: Sequence[Parameter], old: Sequence[Parameter], new: Sequence[Parameter]
) -> bool:
    """Whether a new order is there already, or names and types cannot tell."""
    if len(old) != len(new) or origins(old, new) == list(range(len(new))):
        return False

    def likeness(model: Sequence[Parameter]) -> int:
        pairs = zip(own, model, strict=True)
        return sum((a.name == b.name) + (a.type == b.type) for a, b in pairs)

    return likeness(new) >= likeness(old)


def _parameters(
    text: str, entries: Sequence[Entry], old: Sequence[Parameter], new: Sequence[Parameter]
) -> list[str]:
    """The implementation keeps its own names, and its own types where they did not change."""
    sources = origins(old, new)
    is_untyped = bool(entries) and not any(entry.parameter.type for entry in entries)
    types = [
        entries[n].parameter.type if n is not None and old[n].type == now.type else now.type
        for now, n in zip(new, sources, strict=True)
    ]
    items = []
    for index, (now, source) in enumerate(zip(new, sources, strict=True)):
        if source is None:
            was_typed = is_untyped and any(each.type for each in old)
            items.append(now.name if was_typed and not now.is_optional else now.text)
            continue
        entry, was = entries[source], old[source]
        written, type = text[entry.start : entry.end], entry.declaration.type
        shares_type = type is not None and type.start >= entry.end
        if shares_type and types[index + 1 : index + 2] != [types[index]]:
            written = f"{written} {types[index]}"
        elif was.text == written and was.name == now.name and not shares_type:
            written = now.text
        elif type and not shares_type and entry.parameter.type == was.type != now.type:
            written = text[entry.start : type.start] + now.type + text[type.end : entry.end]
        items.append(written)
    return items


def _result(method: Declaration, old: str, model: Declaration) -> Iterator[Replacement]:
    if not (method.signature.type == old != model.signature.type):
        return
    if method.type and model.type:
        yield Replacement(method.type.start, method.type.end, model.type.text)
    elif method.parameter_list and model.parameter_list:
        offset = model.place.start
        tail = model.place.text[model.parameter_list.end - offset : model.head.stop - offset]
        yield Replacement(method.parameter_list.end, method.head.stop, tail)
