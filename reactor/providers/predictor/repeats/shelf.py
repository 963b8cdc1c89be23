"""Finds lines that resemble a line, or hold a piece of text, in the documents within reach."""

from bisect import bisect_left
from collections.abc import Callable
from posixpath import splitext
from typing import NamedTuple

from rapidfuzz.distance import Indel, Prefix

from reactor.nes import Request
from reactor.providers.predictor.examples import Example
from reactor.providers.predictor.repeats.page import LONGEST_LINE, Page, page_of
from reactor.text.tokens import indent_of
from reactor.workspace import Snapshot

_LONGEST_TEXT = 600_000
_DOCUMENTS_IN_REACH = 12
_MOST_AT_HOME, _MOST_ELSEWHERE = 40, 5
_ENOUGH_LINES = 30
_LEAST_SHARE = 3
_EDITS_SOUGHT_ELSEWHERE = 3


class Line(NamedTuple):
    document: Snapshot
    page: Page
    number: int
    content: str

    @property
    def indent(self) -> str:
        return indent_of(self.page.lines[self.number])

    def start(self, below: int = 0) -> int:
        return self.document.text.line_start(self.number + below)


class Shelf:
    """The documents to look in: the active one, those that were edited, then their neighbours."""

    def __init__(self, request: Request) -> None:
        self.request = request
        edited = {meant.uri for meant in request.history}
        home = request.active or (request.history[-1].uri if request.history else "")
        suffix = splitext(home)[1]
        self._documents = sorted(
            (
                document
                for uri, document in request.documents.items()
                if request.may_edit(uri) and len(document.text) <= _LONGEST_TEXT
            ),
            key=lambda document: (
                document.uri != home,
                document.uri not in edited,
                not document.uri.endswith(suffix),
                -Prefix.similarity(document.uri, home),
            ),
        )
        self._near = self._documents[:_DOCUMENTS_IN_REACH]
        self._age = 0
        self._pages: dict[str, Page] = {}
        last = request.history[-1] if request.history else None
        in_reach = last and last.uri == home and self._near and self._near[0].uri == home
        text = self._near[0].text if in_reach else None
        self._here = text.line_at(min(last.edit.start, len(text))) if last and text else 0

    def turn_to(self, age: int) -> None:
        """The last edit gives four in five of the useful repeats, so older ones get less work."""
        self._age = 0 if self.request.exhaustive else age
        if self._age >= _EDITS_SOUGHT_ELSEWHERE:
            self._near = self._near[:1]

    def is_within(self, age: int) -> bool:
        return self._age <= age

    def like(self, content: str) -> list[Line]:
        """The lines that resemble one, the most alike first."""
        documents = self._near
        if self.request.exhaustive:
            documents = [
                d
                for n, d in enumerate(self._documents)
                if n < len(documents) or content in d.text.value
            ]
        lines = self._lines(documents, Page.like, content)
        contents = {line.content for line in lines}
        scores = {it: round(Indel.normalized_similarity(content, it), 1) for it in contents}
        return sorted(lines, key=lambda line: -scores[line.content])

    def holding(self, text: str) -> list[Line]:
        if not self.request.exhaustive:
            return self._lines(self._near, Page.holding, text)
        return self._lines([d for d in self._documents if text in d.text.value], Page.holding, text)

    def limit(self, usual: int) -> int | None:
        return None if self.request.exhaustive else usual

    def places(self, usual: int) -> int | None:
        """How many places a rule may try or propose."""
        return self.limit(max(usual // min(1 + self._age, _LEAST_SHARE), 1))

    def following(self, example: Example, count: int) -> list[Line]:
        """The lines with text just below an example."""
        document, at = example.document, example.at
        if document is None or at is None or all(it is not document for it in self._near):
            return []
        page, first = self._page(document), document.text.line_at(at + len(example.new))
        numbers = (
            n for n in range(first, first + count) if 0 < len(page.content(n)) <= LONGEST_LINE
        )
        return [Line(document, page, number, page.contents[number]) for number in numbers]

    def _page(self, document: Snapshot) -> Page:
        if not (page := self._pages.get(document.uri)):
            page = self._pages[document.uri] = page_of(document.uri, document.text.value)
        return page

    def _lines(
        self, documents: list[Snapshot], how: Callable[[Page, str], list[int]], query: str
    ) -> list[Line]:
        """In each document from the top; in the user's, from the last edit on and around."""
        lines: list[Line] = []
        for document in documents:
            if len(lines) >= _ENOUGH_LINES and not self.request.exhaustive:
                break
            page = self._page(document)
            if numbers := how(page, query):
                is_home = document is self._near[0]
                turn = bisect_left(numbers, self._here) if is_home else 0
                chosen = (numbers[turn:] + numbers[:turn])[
                    : self.limit(_MOST_AT_HOME if is_home else _MOST_ELSEWHERE)
                ]
                lines += [Line(document, page, number, page.contents[number]) for number in chosen]
        return lines
