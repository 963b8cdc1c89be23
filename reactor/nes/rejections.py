"""A rejected edit does not return, and a rule rejected twice goes quiet."""

from collections import deque

from msgspec import Struct

from reactor.nes.suggestion import Suggestion
from reactor.text import Edit
from reactor.workspace import Change

_REMEMBERED = 100
_REJECTS_THAT_SILENCE = 2


class _Rejection(Struct):
    id: int
    uri: str
    rule: str
    serial: int
    for_good: bool
    places: list[tuple[int, str]]
    """Where each replacement would start now, and what it would write."""


class Rejections:
    def __init__(self) -> None:
        self._rejections = deque[_Rejection](maxlen=_REMEMBERED)

    def add(self, suggestion: Suggestion, since: Edit, serial: int, *, for_good: bool) -> None:
        """An edit that was only passed over returns if the user takes up its rule again."""
        parts = suggestion.edit.trimmed(suggestion.base.value).replacements
        places = [(since.map_offset(part.start), part.text) for part in parts]
        self._rejections.append(
            _Rejection(suggestion.id, suggestion.uri, suggestion.rule, serial, for_good, places)
        )

    def withdraw(self, suggestion: Suggestion) -> None:
        kept = (rejection for rejection in self._rejections if rejection.id != suggestion.id)
        self._rejections = deque(kept, maxlen=_REMEMBERED)

    def follow(self, change: Change) -> None:
        start = change.edit.start
        for rejection in self._rejections:
            if rejection.uri == change.uri and rejection.places[-1][0] >= start:
                rejection.places = [
                    (change.edit.map_offset(at), text) for at, text in rejection.places
                ]

    def against(self, suggestion: Suggestion) -> str | None:
        """Why the suggestion should not be shown, if it should not."""
        parts = suggestion.edit.trimmed(suggestion.base.value).replacements
        places = {(part.start, part.text) for part in parts}
        rejects_of_rule = 0
        for rejection in self._rejections:
            stands = rejection.serial >= (suggestion.cause or 0)
            same_edit = rejection.id == suggestion.id or (
                rejection.uri == suggestion.uri and not places.isdisjoint(rejection.places)
            )
            if same_edit and (stands or rejection.for_good):
                return "rejected before"
            rejects_of_rule += stands and rejection.rule == suggestion.rule != ""
        return "its rule was rejected twice" if rejects_of_rule >= _REJECTS_THAT_SILENCE else None
