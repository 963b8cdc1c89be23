"""Finds text, within a budget."""

from collections.abc import Iterator
from itertools import islice

from reactor.text.tokens import is_word
from reactor.workspace import Snapshot

MOST_PLACES = 300
LONGEST_LINE = 1_000


def places_of(needle: str, documents: list[Snapshot], first: str) -> list[tuple[Snapshot, int]]:
    """Where `needle` stands, not as part of a longer word. The document `first` goes first."""
    ordered = sorted(documents, key=lambda document: document.uri != first)
    found = ((d, at) for d in ordered for at in _offsets_of(needle, d.text.value))
    return list(islice(found, MOST_PLACES))


def _offsets_of(needle: str, text: str) -> Iterator[int]:
    opens_word, closes_word = is_word(needle[0]), is_word(needle[-1])
    at = text.find(needle)
    while at >= 0:
        end = at + len(needle)
        glued_left = opens_word and at > 0 and is_word(text[at - 1])
        if not glued_left and not (closes_word and is_word(text[end : end + 1])):
            yield at
        at = text.find(needle, end)


def quoted(text: str) -> str:
    words = " ".join(text.split())
    return words if len(words) <= 40 else f"{words[:39]}…"
