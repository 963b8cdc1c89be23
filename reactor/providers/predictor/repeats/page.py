"""A document as lines, which remembers what was searched for in it."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import compress, count

from rapidfuzz import process
from rapidfuzz.distance import Indel

from reactor.text.text import split_lines

LONGEST_LINE = 400
_MOST_CHANGED_LINES = 40
_QUESTIONS_KEPT = 600
_PAGES_KEPT = 16
_MOST_ALIKE = 12
_LEAST_LIKENESS = 0.55

_Found = list[tuple[float, str]]
"""Lines, each with how far it is from what was sought."""
_Search = Callable[[str, list[str]], _Found]


class _Catalogue:
    """The different lines that a document once had, and the answers found among them.

    It outlives a keystroke: only the lines that are newer need to be searched again.
    """

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.known: frozenset[str] = frozenset()
        self.answers: dict[object, _Found] = {}


@lru_cache(maxsize=_PAGES_KEPT)
def _catalogue_of(_uri: str) -> list[_Catalogue]:
    return [_Catalogue()]


class Page:
    """One version of a document, as lines."""

    def __init__(self, uri: str, text: str) -> None:
        self.uri = uri
        self.lines = split_lines(text)
        self.contents = list(map(str.strip, self.lines))
        self.copies = Counter(self.contents)
        self._last = dict(zip(self.contents, count(), strict=False))
        latest = _catalogue_of(uri)
        self._newer = sorted(self.copies.keys() - latest[0].known)
        gone = len(latest[0].known) + len(self._newer) - len(self.copies)
        if max(len(self._newer), gone) > _MOST_CHANGED_LINES:
            latest[0], self._newer = _Catalogue(), []
            latest[0].lines = [line for line in self.copies if len(line) <= LONGEST_LINE]
            latest[0].known = frozenset(self.copies)
        self._newer = [line for line in self._newer if len(line) <= LONGEST_LINE]
        self._catalogue = latest[0]
        self._answers: dict[object, list[int]] = {}

    def content(self, number: int) -> str:
        return self.contents[number][:LONGEST_LINE] if 0 <= number < len(self.contents) else ""

    def like(self, content: str) -> list[int]:
        """The numbers of the lines that are most like one, in order."""
        return self._search(_resembling, content, _MOST_ALIKE)

    def holding(self, text: str) -> list[int]:
        return self._search(_holding, text, None)

    def _search(self, how: _Search, query: str, most: int | None) -> list[int]:
        question = how, query
        if (numbers := self._answers.get(question)) is None:
            older = self._catalogue.answers
            if len(self._answers) + len(older) >= _QUESTIONS_KEPT:
                self._answers.clear()
                older.clear()
            if question not in older:
                older[question] = how(query, self._catalogue.lines)
            found = older[question] + how(query, self._newer) if self._newer else older[question]
            best = [content for _, content in sorted(found) if content in self._last][:most]
            numbers = sorted([n for content in best for n in self._numbers(content)])
            self._answers[question] = numbers
        return numbers

    def _numbers(self, content: str) -> list[int]:
        return self._repeated[content] if self.copies[content] > 1 else [self._last[content]]

    @cached_property
    def _repeated(self) -> dict[str, list[int]]:
        numbers: dict[str, list[int]] = {it: [] for it, n in self.copies.items() if n > 1}
        for number in compress(count(), map(numbers.__contains__, self.contents)):
            numbers[self.contents[number]].append(number)
        return numbers


@lru_cache(maxsize=_PAGES_KEPT)
def page_of(uri: str, text: str) -> Page:
    return Page(uri, text)


def _resembling(content: str, lines: list[str]) -> _Found:
    """With enough to spare for those that may since have been deleted."""
    found = process.extract(
        content[:LONGEST_LINE],
        lines,
        scorer=Indel.normalized_distance,
        limit=_MOST_ALIKE + _MOST_CHANGED_LINES,
        score_cutoff=1 - _LEAST_LIKENESS,
    )
    return [(distance, line) for line, distance, _ in found]


def _holding(text: str, lines: list[str]) -> _Found:
    return [(0.0, line) for line in lines if text in line]
