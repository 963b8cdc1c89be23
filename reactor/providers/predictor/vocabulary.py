"""Which names a piece of text declares, and how an edit stands to those that came and went.

It reads lines and not trees, so it is cheap, works on half-typed code, and is only evidence.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from reactor.providers.predictor.examples import Example
from reactor.workspace import Snapshot, syntax_of

WORD = re.compile(r"[^\W\d]\w*")
_MOST_WORDS = 3
_MOST_PLACES = 12
_LONGEST_LINE = 300
_KEYWORDS = frozenset(
    {"import", "from", "use", "as", "type", "static", "pub", "mut", "self", "this", "_"}
)
_IMPORT = re.compile(r"(?:pub )?(?:from \S+ )?(?:import|use)\b(.*?)(?: from .*)?$")
_IMPORTED = re.compile(r"[^\W\d]\w*+(?![./-]|::| as )")
_DECLARATIONS = tuple(
    map(
        re.compile,
        (
            r"\b(?:def|class|func|fn|function|type|interface|struct|enum|trait)"
            r" (?:\([^)]*\) )?(\w+)",
            r"\b(?:const|let|var|for) (?:mut )?([{\[(][\w ,]+|\w+(?:, \w+)*)",
            r"^(?:if |(?:[\w<>\[\].]++ )*?)(?:self\.|this\.)?(\w+(?:, \w+)*)"
            r"(?:: [^=]+)? :?= .*(?<!,)$",
            r"^(?:pub |readonly |private )*(\w+)\??: [A-Za-z&]",
            r"^(\w+) +[*\[\]]*[\w.\[\]]+(?: +`.*)?$(?<!;)",
            r'^"(?:[\w.-]+/)*(\w+)"$',
        ),
    )
)
_STATEMENT = re.compile(r"(?:return|raise|throw|assert|yield|await|defer|go|del|case|else)\b")


class Difference(NamedTuple):
    """The words that a change brings and takes, the longest first, and those that it declares."""

    added: tuple[str, ...]
    removed: tuple[str, ...]
    declared: tuple[str, ...]
    undeclared: tuple[str, ...]


@lru_cache(maxsize=2048)
def difference(old: str, new: str) -> Difference:
    before, after = set(WORD.findall(old)), set(WORD.findall(new))
    was, now = set(declared_in(old)), set(declared_in(new))
    return Difference(*map(_longest_first, (after - before, before - after, now - was, was - now)))


def is_comment(line: str) -> bool:
    return line.lstrip().startswith(("#", "//", "/*", "*"))


def declared_in(text: str) -> Iterator[str]:
    """The names that its outermost lines declare."""
    lines = [line for line in text.splitlines() if WORD.search(line)]
    outermost = min((len(line) - len(line.lstrip()) for line in lines), default=0)
    for line in lines:
        if not line[outermost].isspace():
            yield from _declared_on(line.strip()[:_LONGEST_LINE])


@lru_cache(maxsize=4096)
def _declared_on(line: str) -> tuple[str, ...]:
    if imported := _IMPORT.match(line):
        words = _IMPORTED.findall(imported[1])
    elif _STATEMENT.match(line) or is_comment(line):
        words = []
    else:
        found = next(filter(None, (pattern.search(line) for pattern in _DECLARATIONS)), None)
        words = WORD.findall(found[1]) if found else []
    return tuple(word for word in words if word not in _KEYWORDS)


class Vocabulary:
    """The names that the recent edits declared or wrote, and those that they took away."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self._introduced: dict[str, Example] = {}
        self._withdrawn: dict[str, Example] = {}
        self._written: dict[str, int] = {}
        self._erased: dict[str, int] = {}
        for example in reversed(examples):
            change = difference(example.old, example.new)
            for word in change.undeclared:
                if self._introduced.pop(word, None) is None:
                    self._withdrawn[word] = example
            for word in change.declared:
                if self._withdrawn.pop(word, None) is None:
                    self._introduced[word] = example
            for counts, words in ((self._written, change.added), (self._erased, change.removed)):
                for word in words:
                    counts[word] = counts.get(word, 0) + 1

    def evidence(self, document: Snapshot, old: str, new: str) -> dict[str, float]:
        """About putting the lines `new` in place of `old`."""
        change, offsets = difference(old, new), syntax_of(document).offsets
        evidence: dict[str, float] = {}
        for name, words in zip(change._fields, change, strict=True):
            evidence[f"{name}_names"] = len(words)
            if words:
                evidence[f"uses_of_{name}"] = min(len(offsets(it)) for it in words[:_MOST_WORDS])
        for name, words, counts in (
            ("written", change.added, self._written),
            ("erased", change.removed, self._erased),
            ("written_and_removed", change.removed, self._written),
            ("erased_and_added", change.added, self._erased),
        ):
            if times := [counts.get(word, 0) for word in words]:
                evidence[f"times_{name}"] = max(times)
                evidence[f"share_{name}"] = 1 - times.count(0) / len(times)
        for name, words, known in (
            ("introduced", change.added, self._introduced),
            ("withdrawn", change.removed, self._withdrawn),
        ):
            if word := next((word for word in words if word in known), None):
                evidence[f"{name}_age"] = known[word].age
                evidence[f"{name}_here"] = known[word].uri == document.uri
                evidence[f"{name}_uses"] = len(offsets(word))
                evidence[f"{name}_declarations"] = _declarations(document, word)
        return evidence


def _declarations(document: Snapshot, word: str) -> int:
    text = document.text
    spans = map(text.line_span, syntax_of(document).offsets(word)[:_MOST_PLACES])
    lines = (text.value[start : min(end, start + _LONGEST_LINE)] for start, end in spans)
    return sum(word in _declared_on(line.strip()) for line in lines)


def _longest_first(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(words, key=lambda word: (-len(word), word)))
