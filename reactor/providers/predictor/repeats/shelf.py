"""Finds lines that resemble a line, or hold a piece of text, in the documents within reach."""

from bisect import bisect_left
from collections.abc import Callable
from functools import lru_cache
from posixpath import splitext
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Indel, Prefix

from reactor.nes import Request
from reactor.text.text import split_lines
from reactor.workspace import Snapshot

LONGEST_LINE = 400
_LONGEST_TEXT = 600_000
_DOCUMENTS_IN_REACH = 12
_MOST_ALIKE = 12
_LEAST_LIKENESS = 0.55
_MOST_CHANGED_LINES = 40
_QUESTIONS_KEPT = 600
_MOST_AT_HOME, _MOST_ELSEWHERE = 40, 10


class _Catalogue:
    """The different lines that a document once had, and the answers found among them.

    It outlives a keystroke: only the lines that are newer need to be searched again.
    """

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.known: frozenset[str] = frozenset()
        self.answers: dict[object, list[str]] = {}


@lru_cache(maxsize=2 * _DOCUMENTS_IN_REACH)
def _catalogue_of(_uri: str) -> list[_Catalogue]:
    return [_Catalogue()]


class Page:
    """One version of a document, as lines."""

    def __init__(self, uri: str, text: str) -> None:
        self.uri = uri
        self.lines = split_lines(text)
        self.contents = [line.strip() for line in self.lines]
        self.numbers: dict[str, list[int]] = {}
        for number, content in enumerate(self.contents):
            self.numbers.setdefault(content, []).append(number)
        latest = _catalogue_of(uri)
        self._newer = sorted(self.numbers.keys() - latest[0].known)
        gone = len(latest[0].known) + len(self._newer) - len(self.numbers)
        if max(len(self._newer), gone) > _MOST_CHANGED_LINES:
            latest[0], self._newer = _Catalogue(), []
            latest[0].lines = [line for line in self.numbers if len(line) <= LONGEST_LINE]
            latest[0].known = frozenset(self.numbers)
        self._newer = [line for line in self._newer if len(line) <= LONGEST_LINE]
        self._catalogue = latest[0]
        self._answers: dict[object, list[int]] = {}

    def content(self, number: int) -> str:
        return self.contents[number] if 0 <= number < len(self.contents) else ""

    def search(self, how: Callable[[str, list[str]], list[str]], query: str) -> list[int]:
        """The numbers of the lines that `how` picks, in order."""
        question = how, query
        if (numbers := self._answers.get(question)) is None:
            older = self._catalogue.answers
            if len(self._answers) + len(older) >= _QUESTIONS_KEPT:
                self._answers.clear()
                older.clear()
            if question not in older:
                older[question] = how(query, self._catalogue.lines)
            found = older[question] + how(query, self._newer) if self._newer else older[question]
            numbers = sorted([n for content in found for n in self.numbers.get(content, ())])
            self._answers[question] = numbers
        return numbers


@lru_cache(maxsize=_DOCUMENTS_IN_REACH + 4)
def _page_of(uri: str, text: str) -> Page:
    return Page(uri, text)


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
        self._pages: dict[str, Page] = {}
        last = request.history[-1] if request.history else None
        in_reach = last and last.uri == home and self._near and self._near[0].uri == home
        text = self._near[0].text if in_reach else None
        self._here = text.line_at(min(last.edit.start, len(text))) if last and text else 0

    def narrow_to_home(self) -> None:
        self._near = self._near[:1]

    def like(self, content: str) -> list[Line]:
        """The lines that resemble one, the most alike first."""
        documents = self._near
        if self.request.exhaustive:
            documents = [
                d
                for n, d in enumerate(self._documents)
                if n < len(documents) or content in d.text.value
            ]
        lines = self._lines(documents, _resembling, content)
        contents = {line.content for line in lines}
        scores = {it: round(Indel.normalized_similarity(content, it), 1) for it in contents}
        return sorted(lines, key=lambda line: -scores[line.content])

    def holding(self, text: str) -> list[Line]:
        if not self.request.exhaustive:
            return self._lines(self._near, _holding, text)
        return self._lines([d for d in self._documents if text in d.text.value], _holding, text)

    def limit(self, usual: int) -> int | None:
        """How many places a rule may propose."""
        return None if self.request.exhaustive else usual

    def _lines(
        self, documents: list[Snapshot], how: Callable[[str, list[str]], list[str]], query: str
    ) -> list[Line]:
        """In each document from the top; in the user's, from the last edit on and around."""
        lines: list[Line] = []
        for document in documents:
            if not (page := self._pages.get(document.uri)):
                page = self._pages[document.uri] = _page_of(document.uri, document.text.value)
            if numbers := page.search(how, query):
                is_home = document is self._near[0]
                turn = bisect_left(numbers, self._here) if is_home else 0
                chosen = (numbers[turn:] + numbers[:turn])[
                    : self.limit(_MOST_AT_HOME if is_home else _MOST_ELSEWHERE)
                ]
                lines += [Line(document, page, number, page.contents[number]) for number in chosen]
        return lines


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _resembling(content: str, lines: list[str]) -> list[str]:
    found = process.extract(
        content,
        lines,
        scorer=Indel.normalized_similarity,
        limit=_MOST_ALIKE,
        score_cutoff=_LEAST_LIKENESS,
    )
    return [line for line, _, _ in found]


def _holding(text: str, lines: list[str]) -> list[str]:
    return [line for line in lines if text in line]
