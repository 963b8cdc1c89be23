"""The old name in the documentation of what was renamed."""

import re
from collections.abc import Iterator

from reactor.providers.predictor.renames.lookalikes import is_distinctive
from reactor.syntax import Syntax
from reactor.syntax.names import Name, offsets_of

_AS_CODE, _AS_PROSE = 0.85, 0.3

_MARKED_BEFORE = re.compile(r"(^\s*(//|/?\*+)|[@:](param|arg|type|template)( \S+)?)\s+$|[`*\[]$")
_MARKED_AFTER = re.compile(r"[`*(]|:| \(.*\):")


def mentions(syntax: Syntax, declaration: Name, old: str) -> Iterator[tuple[int, float]]:
    """Where the declaration's doc comment says `old`, and how likely it means the declaration."""
    is_parameter = declaration.is_parameter and declaration.scope
    definition = declaration.scope if is_parameter and declaration.scope else declaration.holder
    for span in syntax.documentation(definition):
        comment = syntax.text[span.start : span.stop]
        for start in offsets_of(old, comment):
            is_marked = _MARKED_BEFORE.search(comment[max(start - 80, 0) : start])
            is_marked = is_marked or _MARKED_AFTER.match(comment, start + len(old))
            yield span.start + start, _AS_CODE if is_marked or is_distinctive(old) else _AS_PROSE
