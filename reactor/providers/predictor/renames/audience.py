"""Where a declaration can be referred to from, as far as that shows without parsing."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from reactor.syntax import Syntax
from reactor.syntax.effort import spend
from reactor.syntax.names import Name
from reactor.syntax.scopes import Documents, Occurrence
from reactor.syntax.table import Role

_AS_KEYWORD = re.compile(r"\s*=(?!=)")


def audience(
    documents: Documents, declarations: Sequence[Occurrence], words: Sequence[str]
) -> Iterator[str]:
    """The documents, the declaring ones first."""
    homes = dict.fromkeys(uri for uri, _ in declarations)
    yield from homes
    needles = {
        (documents.table(uri).family, needle)
        for uri, name in declarations
        if (needle := _needle(documents.syntaxes[uri], name, words)) is not None
    }
    for family, needle in sorted(needles):
        for uri, syntax in documents.syntaxes.items():
            is_related = syntax.table and syntax.table.family == family
            if is_related and (not needle or syntax.offsets(needle)):
                yield uri


def within_sight(
    uri: str, syntax: Syntax, word: str, declarations: Sequence[Occurrence]
) -> Sequence[int]:
    """The offsets of `word` in one document."""
    offsets = syntax.offsets(word)
    if not all(_is_local(name) for _, name in declarations):
        return offsets
    scopes = {(n.scope.start, n.scope.end) for home, n in declarations if n.scope and home == uri}
    has_keywords = any(callee_of(syntax, name) for _, name in declarations)
    found = {
        at
        for start, end in scopes
        for at in offsets[bisect_left(offsets, start) : bisect_left(offsets, end)]
    }
    if has_keywords:
        spend(len(offsets) // 2)
        found.update(at for at in offsets if _AS_KEYWORD.match(syntax.text, at + len(word)))
    return sorted(found)


def is_in_scope(uri: str, offset: int, declaration: Occurrence) -> bool:
    """Whether an offset lies in the scope of a local variable."""
    scope = declaration.name.scope
    is_near = uri == declaration.uri and scope is not None and scope.start <= offset < scope.end
    return is_near and _is_local(declaration.name)


def _needle(syntax: Syntax, declaration: Name, words: Sequence[str]) -> str | None:
    """What another document must say to refer to it: "" for anything, None if it cannot."""
    if declaration.role & (Role.EXPORT | Role.MEMBER):
        return ""
    if not _is_local(declaration):
        # A list such as `export {a, b}` may export it.
        names = (name for word in words for name in syntax.names(word))
        return "" if any(name.role & Role.EXPORT for name in names) else None
    callee = callee_of(syntax, declaration)
    # A constructor is called by the name of any subclass, so no name rules a file out.
    return "" if syntax.table and callee == syntax.table.constructor else callee


def _is_local(name: Name) -> bool:
    return bool(name.scope and name.scope.parent) and not name.role & Role.MEMBER


def callee_of(syntax: Syntax, name: Name) -> str | None:
    """The function that a parameter can be passed to by keyword."""
    if syntax.table and syntax.table.constructor and name.scope and name.is_parameter:
        return next((callee.text for callee in name.scope.follow("name")), None)
    return None
