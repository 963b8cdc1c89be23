"""What to give for a new parameter at a call."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reactor.providers.predictor.signatures.code import Code
from reactor.syntax.names import Name, offsets_of
from reactor.syntax.places import Place
from reactor.syntax.signatures.calls import Argument, CallSite
from reactor.syntax.signatures.declarations import Parameter, declarations_around, declared_by
from reactor.syntax.table import Role

_LOCAL, _FIELD, _GLOBAL, _MISTYPED = 0.88, 0.68, 0.55, 0.35
_TYPED, _PLAIN = 0.78, 0.3
_TAUGHT, _TAUGHT_AGAIN = 0.72, 0.82
_OPTIONAL = 0.72

_VARIABLE = re.compile(r"(?<![\w.$\"'])[A-Za-z_$][\w$]*")
_PLAIN_TYPE = re.compile(r"[&*\[\]]*([a-z]\w*|String|Object|Any)?[\[\]]*")


class Lesson(NamedTuple):
    """The argument that an edited call gives."""

    uri: str
    argument: Argument
    is_mend: bool
    """Whether the call was there before. A new call says little about the old ones."""


class Value(NamedTuple):
    text: str
    is_keyword: bool
    confidence: float
    source: str
    """One of `taught`, `named` and `typed`."""


def value_for(
    code: Code, uri: str, call: CallSite, parameter: Parameter, lessons: Sequence[Lesson]
) -> Value | None:
    """`lessons` come oldest first."""
    if parameter.is_optional:
        lessons = [lesson for lesson in lessons if lesson.is_mend]
    if parameter.takes.endswith("rest") or (parameter.is_optional and not lessons):
        return None
    is_keyword = bool(lessons and lessons[0].argument.keyword)
    given = {argument.value.text for argument in call.arguments}
    found = [
        *_taught(code, uri, call.place, lessons),
        *_named(code, uri, call.place, parameter),
        *_typed(code, uri, call.place, parameter, given),
    ]
    if not found:
        return None
    text, confidence, source = max(found, key=lambda option: option[1])
    if parameter.is_optional:
        confidence = confidence * _OPTIONAL
    return Value(text, is_keyword, confidence, source)


_Option = tuple[str, float, str]


def _taught(code: Code, uri: str, call: Place, lessons: Sequence[Lesson]) -> Iterator[_Option]:
    texts = [lesson.argument.value.text for lesson in lessons]
    usable = [each for each in lessons if _means_as_much(code, each, uri, call)]
    if usable:
        text = max((each.argument.value.text for each in usable), key=texts.count)
        share = texts.count(text) / len(texts)
        yield text, _TAUGHT if len(texts) == 1 else _TAUGHT_AGAIN * share, "taught"


def _means_as_much(code: Code, lesson: Lesson, uri: str, call: Place) -> bool:
    """Whether the local variables in a lesson are to be had at another call."""
    value = lesson.argument.value
    for word in _VARIABLE.finditer(value.text):
        name = code.name(lesson.uri, value.leaf_at(value.start + word.start()))
        trail = code.symbols.trail(lesson.uri, name) if name and name.role & Role.USE else ()
        scope = trail[0].declarations[0].name.scope if trail else None
        if scope and scope.parent and not _visible(code, uri, call, word[0]):
            return False
    return True


def _named(code: Code, uri: str, call: Place, parameter: Parameter) -> Iterator[_Option]:
    grammar, word = code.grammar(uri), parameter.name
    if not word.isidentifier():
        return
    if name := _visible(code, uri, call, word):
        declared = declared_by(grammar, name.token)
        type = declared.signature.type if declared and not declared.is_function else ""
        is_local = name.scope is not None and name.scope.parent is not None
        differs = type and parameter.type and type != parameter.type
        yield word, _MISTYPED if differs else _LOCAL if is_local else _GLOBAL, "named"
    owner = next((at for at in call.upwards() if at.type in grammar.classes), None)
    for field in (grammar.own + prefix + word for prefix in ("", "_", "#")):
        if owner and grammar.own and any(True for _ in offsets_of(field, owner.text)):
            yield field, _FIELD, "named"


def _typed(
    code: Code, uri: str, call: Place, parameter: Parameter, given: set[str]
) -> Iterator[_Option]:
    names = {
        each.name
        for function in declarations_around(code.grammar(uri), call)
        for each in function.signature.parameters
        if parameter.type and each.type == parameter.type and each.name.strip("_").isidentifier()
    } - given
    if len(names) == 1:
        yield names.pop(), _PLAIN if _PLAIN_TYPE.fullmatch(parameter.type) else _TYPED, "typed"


def _visible(code: Code, uri: str, call: Place, word: str) -> Name | None:
    """The declaration that a word would refer to if it were written in a call."""
    use = Name(word, call.start, Role.USE, call, call, None, None, range(0), False)
    for binding in code.symbols.trail(uri, use)[:1]:
        for _, name in binding.declarations:
            is_global = name.scope is None or name.scope.parent is None
            is_assigned_here = name.holder.start <= call.start < name.holder.end
            if (is_global or name.role & Role.MEMBER or name.start < call.start) and (
                not is_assigned_here or name.holder.first("body")
            ):
                return name
    return None
