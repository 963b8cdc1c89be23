"""Finds where a word stands in a text, and what the language's table makes of each place."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from reactor.syntax.places import MAX_DEPTH, Place, edges_of
from reactor.syntax.table import Language, Role, Rule

BORROWED = Role.IMPORT | Role.MODULE | Role.ALIAS

_USE = Rule(Role.USE, "")
_STRAY_ACCESS = Rule(Role.ACCESS, "")


class Name(Struct, frozen=True, eq=False):
    """A word in one role. A word that has two, such as the `a` of `{a}`, is two names."""

    word: str
    start: int
    role: Role
    token: Place
    holder: Place
    """The construct that gives the role: the assignment, the function, the import."""
    of: Place | None
    scope: Place | None
    """Where it is declared, for a declaration."""
    hidden: range
    """The part of that scope which cannot see it."""
    is_shorthand: bool
    space: str = ""

    @property
    def end(self) -> int:
        return self.start + len(self.word)

    @property
    def is_key(self) -> bool:
        """Whether it is a key of an object literal."""
        return bool(self.role & Role.INFORMAL) and self.of is None

    @property
    def is_parameter(self) -> bool:
        """Whether a function declares it ahead of its body."""
        body = self.scope.first("body") if self.scope and not self.role & Role.MEMBER else None
        return body is not None and self.start < body.start

    @property
    def is_garbled(self) -> bool:
        """Whether it stands in code that did not parse, so that its role is a guess."""
        if self.scope and self.scope.parent and self.scope.node.has_error:
            return True
        return any(place.type == "ERROR" for place in self.token.upwards())


def offsets_of(word: str, text: str) -> Iterator[int]:
    """Where `word` stands in `text`, other than inside a longer name."""
    start = text.find(word) if word else -1
    while start >= 0:
        end = start + len(word)
        if not (_joins(text[start - 1 : start]) or _joins(text[end : end + 1])):
            yield start
        start = text.find(word, end)


@lru_cache(maxsize=512)
def _joins(character: str) -> bool:
    return character != "" and (character == "$" or f"x{character}".isidentifier())


def scope_of(table: Language, place: Place, *, skip_blocks: bool = False) -> Place:
    """The nearest scope at or above `place`. A function and its body are one scope."""
    while place.parent:
        kind = table.scopes.get(place.type)
        is_body = place.field == "body" and table.scopes.get(place.parent.type, "block") != "block"
        if kind and not (kind == "block" and (skip_blocks or is_body)):
            break
        place = place.parent
    return place


class Classifier:
    """One language's rules, indexed by the holder that they apply to."""

    def __init__(self, table: Language) -> None:
        self._table = table
        self._rules: dict[str, list[tuple[str, Rule]]] = defaultdict(list)
        for rule in table.rules:
            for selector in rule.selectors.strip().splitlines():
                self._rules[edges_of(selector)[0].type].append((selector, rule))

    def names(self, token: Place, word: str, start: int) -> Iterator[Name]:
        if not token.node.is_named or token.node.is_extra or token.depth >= MAX_DEPTH:
            return
        if token.end - token.start > len(word) + 200:
            return
        text = token.text
        spelling = f"{text[: start - token.start]}§{text[start - token.start + len(word) :]}"
        place = token
        while holder := place.parent:
            for rule in self._fitting(place, holder, token, spelling):
                if rule.role:
                    yield self._name(rule, word, start, token, holder)
                if not rule.shared:
                    return
            if self._table.patterns.isdisjoint((holder.type, f"{holder.type}.{place.field}")):
                break
            place = holder
        if token.type in self._table.variables and spelling == "§" and token.parent:
            yield self._name(_default_rule(token), word, start, token, token.parent)

    def _fitting(self, place: Place, holder: Place, token: Place, spelling: str) -> Iterator[Rule]:
        for selector, rule in self._rules.get(holder.type, ()):
            if (
                rule.token in ("", token.type)
                and (place is token or rule.role & ~Role.ELEMENT == Role.DECLARATION)
                and (not rule.leading or token.start == holder.start)
                and place.sits_in(selector)
                and re.fullmatch(rule.spelled, spelling)
                and (not rule.word or re.fullmatch(rule.word, token.text))
                and (not rule.preceded or token.is_preceded_by(rule.preceded))
                and (not rule.followed or token.is_followed_by(rule.followed))
            ):
                yield rule

    def _name(self, rule: Rule, word: str, start: int, token: Place, holder: Place) -> Name:
        table, role = self._table, rule.role
        origin = token if rule.of.startswith("§") else holder
        of = origin.first(rule.of.removeprefix("§")) if rule.of else None
        scope, hidden = None, range(0)
        if role & (Role.DECLARATION | Role.OUTER):
            inner = holder.parent if rule.scope == "around" and holder.parent else holder
            if rule.visible == "outside" and of and of.parent:
                inner = of.parent
            scope = scope_of(table, inner, skip_blocks=rule.scope == "function")
            if scope.parent is None:
                role |= Role.EXPORT if self._is_exported(holder) else Role.NONE
            else:
                hidden = self._hidden(rule, holder, scope, of)
                kind = table.scopes[scope.type]
                if kind == "class" or (kind == "namespace" and not role & BORROWED):
                    role |= Role.MEMBER
        is_short = token.type in table.shorthands or holder.type in table.shorthands
        is_shorthand = is_short and not rule.role & (Role.IMPORT | Role.EXPORT)
        return Name(word, start, role, token, holder, of, scope, hidden, is_shorthand, rule.space)

    def _is_exported(self, holder: Place) -> bool:
        exporter = self._table.exporter
        return not exporter or any(place.type == exporter for place in holder.upwards())

    def _hidden(self, rule: Rule, holder: Place, scope: Place, of: Place | None) -> range:
        if rule.visible == "throughout":
            return range(0)
        if rule.visible == "outside":
            return range(of.start, of.end) if of else range(0)
        if rule.visible == "afterwards" or self._table.scopes[scope.type] == "class":
            return range(scope.start, holder.end)
        body = scope.first("body")
        return range(scope.start, body.start if body else scope.end)


def _default_rule(token: Place) -> Rule:
    if token.parent and token.parent.type == "ERROR":
        before = token.node.prev_sibling
        if before is not None and before.type == ".":
            return _STRAY_ACCESS
    return _USE
