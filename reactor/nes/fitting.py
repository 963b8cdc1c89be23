"""Checks a provider's suggestion against its document, and makes it look at home there."""

import re

from msgspec.structs import replace

from reactor.nes.request import Request
from reactor.nes.suggestion import Suggestion
from reactor.text import Edit, Replacement

_LINE_END = re.compile(r"\r\n?|\n")


def fitted(suggestion: Suggestion, request: Request) -> Suggestion:
    if not isinstance(suggestion, Suggestion):
        raise TypeError(f"a provider must give Suggestions, not {type(suggestion).__name__}")
    if suggestion.uri not in request.documents:
        raise ValueError(f"the request has no document {suggestion.uri}")
    base = request.documents[suggestion.uri].text
    if suggestion.edit.end > len(base):
        raise ValueError(
            f"the edit ends at {suggestion.edit.end}, "
            f"past the {len(base)} characters of {suggestion.uri}"
        )
    parts = []
    for part in suggestion.edit.replacements:
        nearest = _LINE_END.search(base.value, base.line_span(part.start)[0])
        text = _LINE_END.sub(nearest[0] if nearest else base.line_ending, part.text)
        if text != base.value[part.start : part.end]:
            parts.append(Replacement(part.start, part.end, text))
    return replace(suggestion, edit=Edit(tuple(parts)), base=base)
