"""Reads the text around the cursor, which decides where a completion starts and must stop."""

import re
from itertools import islice
from typing import NamedTuple

from reactor.index.buffer import line_above
from reactor.index.corpus import Corpus
from reactor.index.tokens import PADDING
from reactor.index.vocabulary import TOKEN
from reactor.providers.completer.context import LENGTH, Bracket, Context
from reactor.text.tokens import indent_of

_LINES_ABOVE = 16
_LINES_BELOW = 200
_MAY_GO_ON = re.compile(r"[\w\-+*/=<>!&|: ]")
_ONLY_CLOSERS = re.compile(r"""[\s)\]}>"'`;:,]*""")


class Cursor(NamedTuple):
    """The cursor's place in its line and file.

    Attributes:
        context: What comes before the token that is being typed.
        prefix: As much of that token as has been typed, with its space.
        before, after: The cursor's line, on either side of it.
        above, below: The nearest lines that are not blank.
        gap_above, gap_below: How many blank lines lie between.
    """

    context: Context
    prefix: str
    before: str
    after: str
    above: str
    below: tuple[str, ...]
    gap_above: int
    gap_below: int

    @property
    def has_only_closers_after(self) -> bool:
        return bool(_ONLY_CLOSERS.fullmatch(self.after))

    def is_closed_below(self, bracket: Bracket) -> bool:
        """Tells whether a line below closes this bracket, going by its indentation."""
        line = next((it for it in self.below if len(indent_of(it)) <= bracket.indent), "")
        return len(indent_of(line)) == bracket.indent and line.lstrip().startswith(bracket.closer)


class Surroundings:
    """Holds what is known of the lines above and below, for as long as one line is being typed."""

    def __init__(self, corpus: Corpus) -> None:
        self._vocabulary, lines, number = corpus.vocabulary, corpus.lines, corpus.cursor_line
        self._above, self._gap_above = line_above(lines, number)
        following = lines[number : number + _LINES_BELOW]
        self._below = tuple(filter(str.strip, following))
        self._gap_below = following.index(self._below[0]) if self._below else 0
        nearest = islice(filter(str.strip, reversed(lines[:number])), _LINES_ABOVE)
        context = Context()
        for codes in self._vocabulary.encode(reversed(list(nearest))):
            context = context.after(codes, self._vocabulary)
        last = corpus.index.codes[max(corpus.cursor, PADDING) - LENGTH : corpus.cursor].tolist()
        self._line_start = context._replace(codes=tuple(last), indent=indent_of(self._above))

    def cursor(self, before: str, after: str) -> Cursor:
        """Places the cursor between these two parts of its line."""
        vocabulary, indent = self._vocabulary, indent_of(before)
        content = before[len(indent) :]
        tokens = TOKEN.findall(content + "x" if content.endswith(" ") else content)
        prefix = tokens.pop() if content and _MAY_GO_ON.match(content[-1]) else ""
        prefix = " " if content.endswith(" ") else prefix
        first = vocabulary.indentation(indent_of(self._above), indent, self._gap_above)
        context = self._line_start.then(first, vocabulary)._replace(indent=indent)
        context = context.after(map(vocabulary.__getitem__, tokens), vocabulary)
        gaps = self._gap_above, self._gap_below
        return Cursor(context, prefix, before, after, self._above, self._below, *gaps)
