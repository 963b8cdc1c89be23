"""Brings the calls of a function in line with its new parameters."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from reactor.providers.predictor.candidate import Candidate
from reactor.providers.predictor.examples import Example
from reactor.providers.predictor.signatures.callers import RESOLVED, Caller, callers_of
from reactor.providers.predictor.signatures.changes import Change, origins
from reactor.providers.predictor.signatures.code import Code
from reactor.providers.predictor.signatures.lists import relisted
from reactor.providers.predictor.signatures.recall import PARAMETERS
from reactor.providers.predictor.signatures.values import Lesson, Value, value_for
from reactor.syntax.signatures.calls import CallSite
from reactor.syntax.signatures.declarations import Parameter

_PLAIN, _LIKELY, _REORDERED, _HARMLESS = 0.92, 0.85, 0.88, 0.4
"""None is established: dropping an argument throws code away, which someone should see."""

_Parameters = Sequence[Parameter]


def follow_parameters(code: Code, change: Change) -> Iterator[Candidate]:
    new = change.declaration.signature.parameters
    unchanged = list(range(len(new)))
    if all(
        len(old) == len(new) and origins(old, new) == unchanged
        for old in (version.signature.parameters for version in change.versions)
    ):
        return
    callers = [
        (caller, code.last_edit_of(caller.uri, caller.call.place))
        for caller in callers_of(code, change.uri, change.declaration)
        if not caller.call.has_spread
    ]
    outdated = [
        (caller, old)
        for caller, edit in callers
        if code.request.may_edit(caller.uri)
        if (old := _written_for(code, caller, edit, change)) is not None and caller.certainty
    ]
    lessons = _lessons(callers, new) if outdated else {}
    for caller, old in outdated:
        if candidate := _mended(code, change, caller, old, lessons):
            yield candidate


def _lessons(
    callers: Sequence[tuple[Caller, Example | None]], new: _Parameters
) -> Mapping[int, list[Lesson]]:
    lessons = defaultdict(list)
    edited = [
        (edit, caller.uri, caller.call)
        for caller, edit in callers
        if edit and caller.call.fits(new) and caller.certainty
    ]
    for edit, uri, call in sorted(edited, key=lambda each: -each[0].age):
        is_mend = call.callee.text in edit.old or not edit.covers(call.place.start)
        for index, argument in zip(call.bind(new) or (), call.arguments, strict=True):
            lessons[index].append(Lesson(uri, argument, is_mend))
    return lessons


def _written_for(
    code: Code, caller: Caller, edit: Example | None, change: Change
) -> _Parameters | None:
    """The earlier parameters that a call still goes by."""
    call, versions = caller.call, change.versions
    olds = [version.signature.parameters for version in versions]
    if edit is None:
        is_lenient = code.grammar(caller.uri).is_lenient
        fitting = [old for old in olds if call.fits(old)] or [
            old for old in olds if is_lenient and call.bind(old) is not None
        ]
        return fitting[-1] if fitting else None
    if not call.fits(change.declaration.signature.parameters):
        return next((old for old in olds if call.fits(old)), None)
    # A call that was edited before any of the changes may have been made ready for them.
    since = [version.signature.parameters for version in versions if version.age < edit.age]
    return since[-1] if 0 < len(since) < len(versions) and call.fits(since[-1]) else None


def _mended(
    code: Code,
    change: Change,
    caller: Caller,
    old: _Parameters,
    lessons: Mapping[int, list[Lesson]],
) -> Candidate | None:
    uri, call, certainty, function = caller.uri, caller.call, caller.certainty, change.declaration
    new, grammar = function.signature.parameters, code.grammar(uri)
    sources, is_broken = origins(old, new), not call.fits(new)
    given = {argument.keyword for argument in call.arguments}
    values = {}
    for index, parameter in enumerate(new):
        if sources[index] is None and not (parameter.name and parameter.name in given):
            if value := value_for(code, uri, call, parameter, lessons.get(index, ())):
                values[index] = value
            elif not parameter.is_optional:
                return None
    items = _arguments(call, old, new, values, has_keywords=bool(grammar.keyword))
    if items is None or (not is_broken and _agreement(call, new) > _agreement(call, old)):
        return None
    spans = [(each.place.start, each.place.end) for each in call.arguments]
    if not (edit := relisted(code.text(uri), call.brackets, spans, items)):
        return None

    removed = [parameter for n, parameter in enumerate(old) if n not in sources]
    if values:
        what = "pass " + ", ".join(new[index].name or new[index].type for index in values) + " to"
        confidence = min(value.confidence for value in values.values())
        confidence = min(confidence, _HARMLESS) if "**" in given else confidence
    elif len(items) < len(spans):
        what = f"drop {', '.join(each.name or each.type for each in removed)} from"
        is_wrapped = grammar.wrapped and function.place.first(grammar.wrapped)
        # A new result often replaces a parameter that was written to, and calls must change more.
        is_only_change = None not in sources and all(
            each.signature == (old, function.signature.type) for each in change.versions
        )
        is_plain = is_broken and is_only_change
        confidence = _PLAIN if is_plain and not is_wrapped else _LIKELY
        if not is_broken and any(each.takes.endswith("rest") for each in new):
            confidence = _HARMLESS
    else:
        what, confidence = "reorder the arguments of", _REORDERED
    class_name = (
        function.owner.first("name") if function.owner and function.is_constructor else None
    )
    name = (class_name or function.name).text
    evidence = {
        "resolved": float(certainty == RESOLVED),
        "certainty": certainty,
        "broken": float(is_broken),
        "removed": float(len(removed)),
        "optional": float(any(new[index].is_optional for index in values)),
        "lessons": float(min((len(lessons.get(index, ())) for index in values), default=0)),
        **{value.source: 1.0 for value in values.values()},
    }
    rule, explanation = PARAMETERS + name, f"{what} {name}"
    return Candidate(
        uri, edit, rule, explanation, confidence * certainty, change.age, "parameter", evidence
    )


def _arguments(
    call: CallSite,
    old: _Parameters,
    new: _Parameters,
    values: Mapping[int, Value],
    *,
    has_keywords: bool,
) -> list[str] | None:
    """The arguments for `new`, or None if there is a gap among them that nothing can fill."""
    sources = origins(old, new)
    bound = list(zip(call.bind(old) or (), call.arguments, strict=True))
    names = {parameter.name for parameter in new}
    keywords = [
        argument.place.text
        for index, argument in bound
        if argument.keyword and (index in sources or index < 0 or argument.keyword in names)
    ]
    positional: list[str] = []
    added: list[str] = []
    has_gap = False
    for index, (parameter, source) in enumerate(zip(new, sources, strict=True)):
        texts = [a.place.text for n, a in bound if n == source and not a.keyword]
        needs_name = has_gap or parameter.takes == "keyword"
        if value := values.get(index):
            follows = any(n in sources[index:] and not a.keyword for n, a in bound)
            texts = [value.text]
            needs_name |= not follows and bool(value.is_keyword or keywords)
        if texts and needs_name:
            if not has_keywords or parameter.takes == "rest" or not (value or _lost(old, sources)):
                return None
            added.append(f"{parameter.name}={texts[0]}")
        else:
            positional += texts
        has_gap = has_gap or needs_name or not texts
    named = [text for text in keywords if not text.startswith("**")]
    return [*positional, *named, *added, *(text for text in keywords if text not in named)]


def _lost(old: _Parameters, sources: Sequence[int | None]) -> bool:
    """Whether old parameters were moved or removed, and not just joined by new ones."""
    return [source for source in sources if source is not None] != list(range(len(old)))


def _agreement(call: CallSite, parameters: _Parameters) -> int:
    """How many positional arguments are called what their parameters are."""
    return sum(
        bool(parameter.name) and argument.value.text.lower().endswith(parameter.name.lower())
        for argument, parameter in zip(call.arguments, parameters, strict=False)
        if not argument.keyword
    )
