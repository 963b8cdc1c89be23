"""A document as lines, which remembers what was searched for in it."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import count

from reactor.text.text import split_lines

LONGEST_LINE = 400
_MOST_CHANGED_LINES = 40
_QUESTIONS_KEPT = 600
_PAGES_KEPT = 16


class _Catalogue:
    """The different lines that a document once had, and the answers found among them.

    It outlives a keystroke: only the lines that are newer need to be searched again.
    """

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.known: frozenset[str] = frozenset()
        self.answers: dict[object, list[str]] = {}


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
            numbers = sorted([n for content in found for n in self._numbers(content)])
            self._answers[question] = numbers
        return numbers

    def _numbers(self, content: str) -> Iterator[int]:
        number = -1
        for _ in range(self.copies[content] - 1):
            yield (number := self.contents.index(content, number + 1))
        if content in self._last:
            yield self._last[content]


@lru_cache(maxsize=_PAGES_KEPT)
def page_of(uri: str, text: str) -> Page:
    return Page(uri, text)
