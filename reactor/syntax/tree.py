"""One version of a document, and the questions that its tree answers."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import Literal

from reactor.syntax.languages import TABLES
from reactor.syntax.names import Classifier, Name, offsets_of
from reactor.syntax.parsing import Parsed, parse
from reactor.syntax.places import Place, is_preceded

_REMEMBERED_WORDS = 512


class Syntax:
    """The syntax of one text. Nothing is parsed until a question needs it."""

    def __init__(self, language: str, text: str) -> None:
        self.language = language
        self.text = text
        self.table = TABLES.get(language)
        self._parsed: Parsed | None = None
        self._names: dict[str, Sequence[Name]] = {}
        self._offsets: dict[str, Sequence[int]] = {}

    def edited(self, text: str) -> "Syntax":
        """The syntax of a later version, which will reuse the last tree that was parsed."""
        if text == self.text:
            return self
        later = Syntax(self.language, text)
        later._parsed = self._parsed
        return later

    @property
    def has_grammar(self) -> bool:
        return self.table is not None

    @property
    def has_errors(self) -> bool:
        return self.has_grammar and self.root.node.has_error

    @cached_property
    def root(self) -> Place:
        if self.table is None:
            raise LookupError(f"there is no grammar for {self.language}")
        self._parsed = parse(self.table, self.text, self._parsed)
        return Place(self.text, self._parsed.tree.root_node)

    def context_at(self, offset: int) -> Literal["code", "string", "comment"]:
        """What the character at `offset` is part of. Interpolations are code."""
        if self.table is not None:
            for place in self.root.leaf_at(offset).upwards():
                if place.type in self.table.comments:
                    return "comment"
                if place.type in self.table.strings and place.node.is_named:
                    return "string"
                if place.type in self.table.interpolations:
                    break
        return "code"

    def offsets(self, word: str) -> Sequence[int]:
        """Where `word` stands, other than inside a longer name. It takes no parsing."""
        if word not in self._offsets:
            if len(self._offsets) >= _REMEMBERED_WORDS:
                self._offsets.clear()
            self._offsets[word] = tuple(offsets_of(word, self.text))
        return self._offsets[word]

    def names(self, word: str) -> Sequence[Name]:
        """Every place where `word` is a name, in order. A text that lacks it is not parsed."""
        if word not in self._names:
            if len(self._names) >= _REMEMBERED_WORDS:
                self._names.clear()
            self._names[word] = tuple(self._classify(word)) if self.table else ()
        return self._names[word]

    def names_at(self, offset: int) -> Sequence[Name]:
        """The roles of the token that holds the character at `offset`."""
        if self.table is None:
            return ()
        token = self.root.leaf_at(offset)
        return () if token.node.child_count else self.names_of(token)

    def names_of(self, token: Place) -> Sequence[Name]:
        return tuple(_classifier(self.language).names(token, token.text, token.start))

    def documentation(self, definition: Place) -> Iterator[range]:
        """The comments right above a definition, and its docstring."""
        assert self.table is not None
        end = self._line_start(definition.start)
        while end > 0:
            start = self._line_start(end - (2 if self.text.endswith("\r\n", 0, end) else 1))
            line = self.text[start:end].lstrip(" \t\ufeff")
            if line.strip() and self.context_at(end - len(line)) == "comment":
                yield range(start, end)
            elif not line.startswith("@"):
                break
            end = start
        if self.table.docstring and (docstring := definition.first(self.table.docstring)):
            yield range(docstring.start, docstring.end)

    @cached_property
    def star_imports(self) -> Sequence[Place]:
        """The specifiers of the modules whose every name this one takes."""
        return self._find(*self.table.star) if self.table else ()

    @cached_property
    def whole_export(self) -> Place | None:
        """The value that stands for the whole module, as in `module.exports = keys`."""
        how = self.table.whole_export if self.table else None
        return next(reversed(self._find(*how)), None) if how else None

    @cached_property
    def package(self) -> str | None:
        match = self.table and self.table.package and re.search(self.table.package, self.text)
        return match[1] if match else None

    def may_share(self, word: str) -> bool:
        """Whether it may declare `word` for its package. It takes no parsing."""
        pattern = self.table.declaring if self.table else ""
        return any(not pattern or is_preceded(self.text, at, pattern) for at in self.offsets(word))

    @cached_property
    def extension_heads(self) -> Mapping[str, Sequence[int]]:
        """For each word in the head of an extension, where those begin. It takes no parsing."""
        heads: dict[str, list[int]] = {}
        if self.table and self.table.extension:
            for head in re.finditer(self.table.extension[0], self.text):
                for word in set(re.findall(r"\w+", head[0])):
                    heads.setdefault(word, []).append(head.start())
        return heads

    def _find(self, pattern: str, path: str) -> list[Place]:
        matches = re.finditer(pattern, self.text)
        return [at for match in matches for at in self.root.leaf_at(match.start()).follow(path)]

    def _line_start(self, offset: int) -> int:
        after_feed = self.text.rfind("\n", 0, offset) + 1
        return max(after_feed, self.text.rfind("\r", after_feed, offset) + 1)

    def _classify(self, word: str) -> Iterator[Name]:
        if offsets := self.offsets(word):
            classifier, token = _classifier(self.language), self.root
            for offset in offsets:
                token = token.leaf_at(offset)
                yield from classifier.names(token, word, offset)


@cache
def _classifier(language: str) -> Classifier:
    return Classifier(TABLES[language])
