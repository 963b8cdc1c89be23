"""The open documents, as the rules for signatures ask about them."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reactor.nes import Request
from reactor.providers.predictor.budget import within_budget
from reactor.providers.predictor.examples import Example
from reactor.syntax.names import Name
from reactor.syntax.places import Place
from reactor.syntax.scopes import Documents
from reactor.syntax.signatures.declarations import Declaration, declared_by
from reactor.syntax.signatures.languages import GRAMMARS
from reactor.syntax.signatures.table import Grammar
from reactor.syntax.symbols import Symbols
from reactor.workspace import syntax_of

_NEAR = 80
_FEW, _BEHIND = 60, 10


class Declared(NamedTuple):
    uri: str
    declaration: Declaration

    @property
    def key(self) -> tuple[str, int]:
        return self.uri, self.declaration.name.start


class Code:
    def __init__(self, request: Request, examples: Sequence[Example]) -> None:
        self.request = request
        self._examples = examples
        self._documents = Documents({uri: syntax_of(d) for uri, d in request.documents.items()})
        self.symbols = Symbols(self._documents)

    def text(self, uri: str) -> str:
        return self.request.documents[uri].text.value

    def grammar(self, uri: str) -> Grammar:
        return GRAMMARS[self.request.documents[uri].language]

    def tokens(self, word: str, origin: str, beside: str = "") -> Iterator[tuple[str, Place]]:
        """Where a word is a token in `origin` and in the documents that could import it.

        A place that does not have the start of `beside` near it is passed over without parsing.
        """
        beside = beside.partition(" ")[0][: _NEAR // 2]
        syntaxes, family = self._documents.syntaxes, self._documents.table(origin).family
        relatives = [
            uri
            for uri, syntax in syntaxes.items()
            if syntax.table and syntax.table.family == family and syntax.language in GRAMMARS
        ]
        relatives.sort(key=lambda uri: uri != origin)
        for uri in within_budget(self.request, word, relatives):
            text, token = syntaxes[uri].text, None
            offsets = [
                at
                for at in syntaxes[uri].offsets(word)
                if text.find(beside, max(at - _NEAR, 0), at + _NEAR) >= 0
            ]
            for offset in self._next_few(uri, offsets):
                token = (token or syntaxes[uri].root).leaf_at(offset)
                if (token.start, token.end) == (offset, offset + len(word)):
                    yield uri, token

    def declarations(self, word: str, origin: str, beside: str = "") -> Iterator[Declared]:
        for uri, token in self.tokens(word, origin, beside):
            if (found := declared_by(self.grammar(uri), token)) and not found.is_garbled:
                yield Declared(uri, found)

    def name(self, uri: str, token: Place) -> Name | None:
        return next(reversed(self._documents.syntaxes[uri].names_of(token)), None)

    def definition(self, uri: str, token: Place) -> tuple[str, int] | None:
        """The document and offset of the name that a token refers to."""
        name = self.name(uri, token)
        found = self.symbols.definition(uri, name) if name else None
        return (found.uri, found.name.start) if found else None

    def declaration(self, uri: str, expression: Place) -> Declared | None:
        """What declares the name that an expression such as `order.id` ends in."""
        found = self.definition(uri, expression.leaf_at(expression.end - 1))
        if found is None:
            return None
        token = self._documents.syntaxes[found[0]].root.leaf_at(found[1])
        declaration = declared_by(self.grammar(found[0]), token)
        return Declared(found[0], declaration) if declaration else None

    def last_edit_of(self, uri: str, place: Place) -> Example | None:
        """The newest example that wrote or changed a place."""
        start = self.request.documents[uri].text.line_span(place.start)[0]
        for example in self._examples:
            at = example.at if example.uri == uri else None
            if at is not None and at < place.end and start < at + len(example.new):
                times = example.old.count(place.text)
                if not times or example.new.count(place.text) > times:
                    return example
        return None

    def _next_few(self, uri: str, offsets: list[int]) -> list[int]:
        """Those from just above the document's last edit on, wrapping around."""
        if self.request.exhaustive or len(offsets) <= _FEW:
            return offsets
        last = next((example.at for example in self._examples if example.uri == uri), None)
        first = max(bisect(offsets, last or 0) - _BEHIND, 0)
        return (offsets[first:] + offsets[:first])[:_FEW]
