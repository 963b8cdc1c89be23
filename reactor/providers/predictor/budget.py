"""Bounds the work for a request. It counts work and not time, so answers are repeatable."""

from contextlib import AbstractContextManager

from reactor.nes import Request
from reactor.nes.filters import LONGEST_PARSED
from reactor.syntax import Syntax
from reactor.syntax.effort import at_most
from reactor.workspace import syntax_of

_MOST_USES_IN_A_DOCUMENT = 2_000
_MOST_USES = 400
_MOST_DOCUMENTS = 8
_MOST_EFFORT = 55_000
_MOST_TEXT_ELSEWHERE = 130_000
_MOST_TEXT_WITH_TREES = 1_200_000


def limited(request: Request) -> AbstractContextManager[None]:
    """Leaves the block once its questions about syntax have taken too much work."""
    return at_most(None if request.exhaustive else _MOST_EFFORT)


def is_too_large(request: Request, uri: str) -> bool:
    """Whether parsing a document would take longer than a request may."""
    return len(request.documents[uri].text.value) > LONGEST_PARSED and not request.exhaustive


def parsable(request: Request) -> dict[str, Syntax]:
    documents = request.documents
    return {uri: syntax_of(documents[uri]) for uri in documents if not is_too_large(request, uri)}


def release_old_trees(request: Request) -> None:
    """Bounds the memory of a long session with many documents."""
    others = (
        syntax_of(document) for uri, document in request.documents.items() if uri != request.active
    )
    held = 0
    for syntax in sorted((s for s in others if s.parse_number), key=lambda s: -s.parse_number):
        held += len(syntax.text)
        if held > _MOST_TEXT_WITH_TREES:
            syntax.release()


def is_too_common(request: Request, uri: str, word: str) -> bool:
    uses = syntax_of(request.documents[uri]).offsets(word)
    return len(uses) > _MOST_USES_IN_A_DOCUMENT and not request.exhaustive


def within_budget(request: Request, word: str, uris: list[str]) -> list[str]:
    """The first few documents that hold `word`. As their uses are edited, the next ones come up."""
    if request.exhaustive:
        return uris
    chosen: list[str] = []
    uses = size = 0
    for uri in sorted(uris, key=lambda uri: uri != request.active):
        if uses >= _MOST_USES or len(chosen) >= _MOST_DOCUMENTS or size >= _MOST_TEXT_ELSEWHERE:
            break
        syntax = syntax_of(request.documents[uri])
        offsets = () if is_too_large(request, uri) else syntax.offsets(word)
        if offsets and (uri == request.active or not is_too_common(request, uri, word)):
            size += len(syntax.text) * (uri != request.active)
            chosen.append(uri)
            uses += len(offsets)
    return chosen
