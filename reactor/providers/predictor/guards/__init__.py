"""Spreads a null check to sibling functions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from reactor.nes import Request
from reactor.providers.predictor.candidate import Candidate
from reactor.providers.predictor.examples import Example
from reactor.providers.predictor.guards.checks import Check, checks_in, is_tested, leading_checks
from reactor.providers.predictor.guards.functions import Function, Parameter
from reactor.syntax.statements.table import naming
from reactor.text import Edit, Text
from reactor.text.text import LINE_END


def follow_guards(request: Request, examples: Sequence[Example]) -> Iterator[Candidate]:
    alike: dict[tuple[str, str], list[tuple[Example, Check]]] = defaultdict(list)
    for example in examples:
        for check in checks_in(example) if request.may_edit(example.uri) else ():
            alike[example.uri, check.shape].append((example, check))
    for (uri, shape), made in alike.items():
        (example, check), text = made[0], request.documents[uri].text
        for function, distance in check.function.siblings(every=request.exhaustive):
            variable = _counterpart(check, function) if check.fits(function) else None
            edit = _insertion(text, check, function, variable) if variable else None
            if variable is None or edit is None:
                continue
            evidence = {
                "same_name": float(variable.name == check.variable.name),
                "same_type": float(bool(variable.type) and variable.type == check.variable.type),
                "same_position": float(variable.position == check.variable.position),
                "same_arity": float(len(function.parameters) == len(check.function.parameters)),
                "admits_null": float(function.admits_null(variable.type)),
                "examples": len(made),
                "distance": distance,
            }
            rule, explanation = f"check {shape}", f"check {variable.name} in the same way"
            confidence = _confidence(evidence)
            yield Candidate(
                uri, edit, rule, explanation, confidence, example.age, "null check", evidence
            )


def _confidence(evidence: dict[str, float]) -> float:
    is_same = evidence["same_name"] or evidence["same_type"]
    is_parallel = evidence["same_position"] and evidence["same_arity"]
    return 0.3 + 0.23 * bool(is_same or is_parallel) + 0.15 * (evidence["examples"] > 1)


def _counterpart(check: Check, function: Function) -> Parameter | None:
    """The parameter that is most like the checked one, if it needs the check as well."""
    model = check.variable
    used = [
        found
        for found in function.parameters
        if _can_be_null(check, function, found)
        and naming(function.guards.dereference, found.name).search(function.body)
    ]
    best = max(
        used,
        key=lambda p: (p.name == model.name, p.type == model.type, p.position == model.position),
        default=None,
    )
    return None if best is None or is_tested(function, best.name) else best


def _can_be_null(check: Check, function: Function, variable: Parameter) -> bool:
    if not variable.type or variable.type == check.variable.type:
        return True
    if function.admits_null(variable.type):
        return True
    # Someone who checks what the types rule out does not trust them elsewhere either.
    distrusts = bool(check.variable.type) and not function.admits_null(check.variable.type)
    return distrusts and not function.guards.is_strict and "=" not in variable.type


def _insertion(text: Text, check: Check, function: Function, variable: Parameter) -> Edit | None:
    """Below the checks that are there, with the blank line that follows the user's own."""
    code = check.written_for(function, variable)
    first = next(iter(function.statements[len(list(leading_checks(function))) :]), None)
    if code is None or first is None:
        return None
    start = text.line_span(first.start)[0]
    indent = text.value[start : first.start]
    if indent.strip():
        return None
    while start and text.value[slice(*text.line_span(start - 1))].lstrip().startswith(("#", "//")):
        start = text.line_span(start - 1)[0]
    own_indent = text.value[text.line_span(check.statement.start)[0] : check.statement.start]
    lines = [indent + line.removeprefix(own_indent) for line in LINE_END.split(code)]
    below = text.line_span(check.statement.end)[1]
    if not text.value[below : text.line_span(below)[1]].strip():
        lines.append("")
    return Edit.replace(start, start, "".join(line + text.line_ending for line in lines))
