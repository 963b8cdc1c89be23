"""Bounds the work for a request. It counts work and not time, so answers are repeatable."""

from reactor.nes import Request

_MOST_USES_IN_A_DOCUMENT = 2_000
_MOST_USES = 400
_MOST_DOCUMENTS = 8


def is_too_common(request: Request, uri: str, word: str) -> bool:
    uses = request.documents[uri].syntax.offsets(word)
    return len(uses) > _MOST_USES_IN_A_DOCUMENT and not request.exhaustive


def within_budget(request: Request, word: str, uris: list[str]) -> list[str]:
    """The first few documents that hold `word`. As their uses are edited, the next ones come up."""
    if request.exhaustive:
        return uris
    chosen: list[str] = []
    uses = 0
    for uri in sorted(uris, key=lambda uri: uri != request.active):
        if uses >= _MOST_USES or len(chosen) >= _MOST_DOCUMENTS:
            break
        offsets = request.documents[uri].syntax.offsets(word)
        if offsets and not is_too_common(request, uri, word):
            chosen.append(uri)
            uses += len(offsets)
    return chosen
