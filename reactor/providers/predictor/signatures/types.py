"""Repeats a change of type where the value flows, and where the same name has the old type."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reactor.providers.predictor.candidate import Candidate
from reactor.providers.predictor.signatures.changes import Change, origins
from reactor.providers.predictor.signatures.code import Code, Declared
from reactor.providers.predictor.signatures.flow import neighbours
from reactor.syntax.signatures.declarations import Declaration, spelling
from reactor.text import Edit

_FLOWS, _NAMESAKE, _NAMESAKE_ELSEWHERE, _EACH_EXAMPLE, _MOST = 0.62, 0.56, 0.42, 0.06, 0.9
_OTHER_DEFAULT = 0.15
_MOST_FOLLOWED = 3
_UNION = re.compile(r"\||\b(Union|Optional)\[")


class _Retyped(NamedTuple):
    site: Declared
    function: Declaration | None
    """The one that it is a parameter of."""
    age: int


def follow_types(code: Code, changes: Sequence[Change]) -> Iterator[Candidate]:
    rules: dict[tuple[str, str], list[_Retyped]] = defaultdict(list)
    for change in changes:
        for old, retyped in _retyped(change):
            rules[old, spelling(retyped.site.declaration.type)].append(retyped)
    for (old, new), examples in list(rules.items())[
        : None if code.request.exhaustive else _MOST_FOLLOWED
    ]:
        if any(old in document.text.value for document in code.request.documents.values()):
            yield from _candidates(code, old, new, examples)


def _retyped(change: Change) -> Iterator[tuple[str, _Retyped]]:
    now = change.declaration
    found: dict[tuple[str, Declaration], Declaration | None] = {}
    for old, _ in change.versions:
        found[old.type, now] = None
        sources = origins(old.parameters, now.signature.parameters)
        for entry, source in zip(now.entries, sources, strict=True):
            if source is not None and old.parameters[source].name == entry.parameter.name:
                found[old.parameters[source].type, entry.declaration] = now
    for (type, declaration), function in found.items():
        if type and declaration.type and type != spelling(declaration.type):
            yield type, _Retyped(Declared(change.uri, declaration), function, change.age)


def _candidates(code: Code, old: str, new: str, examples: list[_Retyped]) -> Iterator[Candidate]:
    followed = examples if code.request.exhaustive else examples[:_MOST_FOLLOWED]
    is_wider = old in re.split(r"[^\w.]+", new) and bool(_UNION.search(new))
    flows = {
        found.key: found
        for example in followed
        for found in neighbours(code, example.site, example.function, is_wider=is_wider)
    }
    variables = [each.site for each in examples if not each.site.declaration.is_function]
    words = {word: uri for uri, it in variables for word in _spellings(it.name.text)}
    namesakes = {
        found.key: found
        for word, uri in words.items()
        for found in code.declarations(word, uri, beside=old)
        if not found.declaration.is_function
    }
    sites, model = [example.site for example in examples], examples[0].site.declaration
    for key, (uri, target) in (namesakes | flows).items():
        type = target.type
        if not (type and model.type and spelling(type) == old and code.request.may_edit(uri)):
            continue
        if model.is_function and not target.is_function and new[0] == "(" != old[0]:
            continue  # One result became several, and a variable still takes one of them.
        is_near = any(site.uri == uri and _are_near(site.declaration, target) for site in sites)
        same_default = spelling(target.value) in {spelling(it.value) for _, it in sites}
        is_shared = len(target.place.follow("name")) > 1
        confidence = _FLOWS if key in flows else _NAMESAKE if is_near else _NAMESAKE_ELSEWHERE
        confidence += _EACH_EXAMPLE * (min(len(examples), 3) - 1 - 3 * is_shared)
        confidence -= 0 if same_default or key in flows else _OTHER_DEFAULT
        evidence = {
            "near": float(is_near),
            "same_default": float(same_default),
            "flows": float(key in flows),
            "namesake": float(key in namesakes),
            "examples": float(len(examples)),
            "widened": float(is_wider),
            "same_role": float(target.place.type == model.place.type),
            "name_length": float(len(target.name.text)),
        }
        yield Candidate(
            uri,
            Edit.replace(type.start, type.end, model.type.text),
            f"retype {old} to {new}",
            f"change the type of {target.name.text} to {new}",
            min(confidence, _MOST),
            min(example.age for example in examples),
            "type",
            evidence,
        )


def _are_near(a: Declaration, b: Declaration) -> bool:
    """Whether two declarations of one document are not in different classes."""
    classes = (
        next((at.key for at in it.place.upwards() if at.type in it.grammar.classes), None)
        for it in (a, b)
    )
    return len(set(filter(None, classes))) < 2


def _spellings(word: str) -> list[str]:
    """A parameter and its field often differ in the first letter, or by an underscore."""
    bare = word.lstrip("_#")
    if not bare.isidentifier():
        return []
    return [word, bare, f"_{bare}", bare[0].swapcase() + bare[1:]]
