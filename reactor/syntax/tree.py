"""One version of a document, and the questions that its tree answers."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import count
from typing import Literal

from reactor.syntax.effort import spend
from reactor.syntax.languages import TABLES
from reactor.syntax.names import Classifier, Name
from reactor.syntax.parsing import Parsed, parse
from reactor.syntax.places import Place
from reactor.syntax.words import Words
from reactor.text import Text

_REMEMBERED_WORDS = 512
_REMEMBERED_TOKENS = 1_024
_DEAREST_PARSE = 25_000
_parses = count(1)


class Syntax:
    """The syntax of one text. Nothing is parsed until a question needs it."""

    def __init__(self, language: str, text: str) -> None:
        self.language = language
        self.text = text
        self.table = TABLES.get(language)
        self._parsed: Parsed | None = None
        self.parse_number = 0
        """Orders the trees that are held by when they were parsed. It is 0 if none is held."""
        self._names: dict[str, dict[int, Sequence[Name]]] = {}
        self._tokens: dict[tuple[object, ...], Sequence[Name]] = {}
        self._words = Words(text)
        self._declaring: dict[tuple[str, bool], Sequence[int]] = {}

    def edited(self, text: str) -> "Syntax":
        """The syntax of a later version, which will reuse the last tree that was parsed."""
        if text == self.text:
            return self
        later = Syntax(self.language, text)
        later._parsed, later.parse_number = self._parsed, self.parse_number
        later._words = Words(text, self._words)
        return later

    def release(self) -> None:
        """Frees the tree, which takes some thirty times the memory of the text."""
        self._parsed, self.parse_number, self._names, self._tokens = None, 0, {}, {}
        for answer in ("root", "star_imports", "whole_export"):
            vars(self).pop(answer, None)

    @property
    def has_grammar(self) -> bool:
        return self.table is not None

    @property
    def has_errors(self) -> bool:
        return self.has_grammar and self.root.node.has_error

    def has_errors_in(self, start: int, end: int) -> bool:
        """Whether an error begins or ends in a range."""
        nodes = [self.root.node] if self.has_errors else []
        while nodes:
            node = nodes.pop()
            is_here = start <= node.start_byte <= end or start <= node.end_byte <= end
            if (node.is_error or node.is_missing) and is_here:
                return True
            faulty = (child for child in node.children if child.has_error)
            nodes += (it for it in faulty if it.start_byte <= end and start <= it.end_byte)
        return False

    @cached_property
    def root(self) -> Place:
        if self.table is None:
            raise LookupError(f"there is no grammar for {self.language}")
        spend(len(self.text) // 50 if self._parsed else min(len(self.text) // 4, _DEAREST_PARSE))
        self._parsed, self.parse_number = parse(self.table, self.text, self._parsed), next(_parses)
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
        return self._words.offsets(word)

    def names(self, word: str, within: Place | None = None) -> Sequence[Name]:
        """Every place where `word` is a name, in order. A text that lacks it is not parsed."""
        offsets = self.offsets(word)
        if within:
            offsets = offsets[bisect_left(offsets, within.start) : bisect_left(offsets, within.end)]
        return tuple(self.names_among(word, offsets, within))

    def declaring_names(self, word: str, *, top_level: bool = False) -> Iterator[Name]:
        """The names, less those that plainly declare no member and nothing at the top level."""
        if (word, top_level) not in self._declaring:
            if len(self._declaring) >= _REMEMBERED_WORDS:
                self._declaring.clear()
            self._declaring[word, top_level] = self._declaring_offsets(word, top_level)
        return self.names_among(word, self._declaring[word, top_level])

    def _declaring_offsets(self, word: str, top_level: bool) -> Sequence[int]:
        offsets = self.offsets(word)
        if offsets and self.table and self.table.mere_use:
            spend(len(offsets))
            mere_use = re.compile(self.table.mere_use.replace("§", r"[\w$#]++"))
            offsets = [at for at in offsets if not mere_use.match(self.text, at)]
        if top_level:
            offsets = [at for at in offsets if not self._is_in_a_body(at)]
        return offsets

    def names_among(
        self, word: str, offsets: Iterable[int], near: Place | None = None
    ) -> Iterator[Name]:
        """The names at some of the offsets of `word`."""
        if self.table is None:
            return
        known = self._known(word)
        for offset in offsets:
            spend(1)
            if offset not in known:
                near = (near or self.root).leaf_at(offset)
                known[offset] = self._classify(near, word, offset)
            yield from known[offset]

    def names_at(self, offset: int) -> Sequence[Name]:
        """The roles of the token that holds the character at `offset`."""
        if self.table is None:
            return ()
        token = self.root.leaf_at(offset)
        return () if token.node.child_count else self.names_of(token)

    def names_of(self, token: Place) -> Sequence[Name]:
        if (key := (*token.key, token.field)) not in self._tokens:
            if len(self._tokens) >= _REMEMBERED_TOKENS:
                self._tokens.clear()
            self._tokens[key] = self._classify(token, token.text, token.start)
        return self._tokens[key]

    def documentation(self, definition: Place) -> Iterator[range]:
        """The comments right above a definition, and its docstring."""
        assert self.table is not None
        lines = Text(self.text)
        end = lines.line_span(definition.start)[0]
        while end > 0:
            start = lines.line_span(end - 1)[0]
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
        if self.table and self.table.declaring:
            return word in self._shared
        return bool(self.offsets(word))

    @cached_property
    def _shared(self) -> frozenset[str]:
        assert self.table is not None
        spend(len(self.text) // 200)
        return frozenset(re.findall(rf"{self.table.declaring}([\w$]+)", self.text))

    @cached_property
    def extension_heads(self) -> Mapping[str, Sequence[int]]:
        """For each word in the head of an extension, where those begin. It takes no parsing."""
        heads: dict[str, list[int]] = {}
        if self.table and self.table.extension:
            spend(len(self.text) // 100)
            for head in re.finditer(self.table.extension[0], self.text):
                for word in set(re.findall(r"\w+", head[0])):
                    heads.setdefault(word, []).append(head.start())
        return heads

    def _find(self, pattern: str, path: str) -> list[Place]:
        matches = re.finditer(pattern, self.text)
        return [at for match in matches for at in self.root.leaf_at(match.start()).follow(path)]

    def _is_in_a_body(self, offset: int) -> bool:
        """Whether an offset lies in the body of a top-level function or class."""
        spend(3)
        top = self.root.node.first_child_for_byte(offset)
        if top is None or self.table is None or self.table.scopes.get(top.type, "block") == "block":
            return False
        body = top.child_by_field_name("body")
        return body is not None and body.start_byte <= offset

    def _known(self, word: str) -> dict[int, Sequence[Name]]:
        if word not in self._names and len(self._names) >= _REMEMBERED_WORDS:
            self._names.clear()
        return self._names.setdefault(word, {})

    def _classify(self, token: Place, word: str, offset: int) -> Sequence[Name]:
        spend(15)
        return tuple(_classifier(self.language).names(token, word, offset))


@cache
def _classifier(language: str) -> Classifier:
    return Classifier(TABLES[language])
