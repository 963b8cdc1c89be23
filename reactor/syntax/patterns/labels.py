"""Compares the trees of an edit's lines before and after it."""

import re
from collections import Counter
from collections.abc import Iterator

from reactor.syntax.languages import TABLES
from reactor.syntax.names import BORROWED
from reactor.syntax.patterns.dialects import DIALECTS, FRAME, Dialect
from reactor.syntax.patterns.fragments import parse_both
from reactor.syntax.places import Place
from reactor.syntax.table import Role
from reactor.syntax.tree import Syntax
from reactor.text.diff import differing_runs

_LONGEST_EXCERPT = 3_000
_LONGEST_CHECK = 24
"""In tokens. More than that is new code, which happens to hold a check."""
_PARTS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


def pattern_of(language: str, before: str, after: str) -> str | None:
    """`rename`, `typeChange`, `nullCheck`, `addParameter`, or None for any other edit."""
    if language not in TABLES or max(len(before), len(after)) > _LONGEST_EXCERPT:
        return None
    dialect = DIALECTS[TABLES[language].family]
    if not (trees := parse_both(language, dialect, before, after)):
        return None
    change = _Change(dialect, *trees)
    tests = {
        "addParameter": change.adds_parameter,
        "rename": change.renames,
        "typeChange": change.changes_type,
        "nullCheck": change.checks_null,
    }
    return next((label for label, holds in tests.items() if change.runs and holds()), None)


class _Change:
    def __init__(self, dialect: Dialect, old: Syntax, new: Syntax) -> None:
        self._dialect, self._old, self._new = dialect, old, new
        self._before, self._after = list(_nodes(old)), list(_nodes(new))
        a, b = _tokens(self._before), _tokens(self._after)
        runs = differing_runs([token.text for token in a], [token.text for token in b])
        self.runs = [(a[i:j], b[k:m]) for i, j, k, m in runs]

    def adds_parameter(self) -> bool:
        old, new = self._signatures(self._before), self._signatures(self._after)
        return len(old) == len(new) and any(
            name == other and set(had) < set(has) and (name != FRAME or self._adds_type())
            for (name, had), (other, has) in zip(old, new, strict=True)
        )

    def renames(self) -> bool:
        """One name gives way to another, at its declaration or where they are plainly akin."""
        if any(len(old) != 1 or len(new) != 1 for old, new in self.runs):
            return False
        pairs = [(old[0], new[0]) for old, new in self.runs]
        if not all(token.type.endswith("identifier") for pair in pairs for token in pair):
            return False
        if any(token.text == "_" for pair in pairs for token in pair):
            return False
        roles = [name.role for _, new in pairs for name in self._new.names_of(new)]
        declaring = [role for role in roles if not role & (BORROWED | Role.INFORMAL)]
        if any(role & (Role.DECLARATION | Role.MEMBER) for role in declaring):
            return True
        old, new = pairs[0]
        is_consistent = len({(a.text, b.text) for a, b in pairs}) == 1
        lives_on = any(node.text == old.text for node in self._after)
        existed = any(node.text == new.text for node in self._before)
        is_choice = lives_on or existed or any(role & Role.IMPORT for role in roles)
        return is_consistent and not is_choice and _are_akin(old.text, new.text)

    def changes_type(self) -> bool:
        changed = [token for old, new in self.runs for token in (*old, *new)]
        words = [token for token in changed if token.text not in (":", "->")]
        in_types = [self._is_in_type(token) for token in words]
        declared = [
            Counter(node.text for node in nodes if node.field in ("name", "pattern"))
            for nodes in map(self._outside_types, (self._before, self._after))
        ]
        return bool(words) and all(in_types) and declared[0] == declared[1]

    def checks_null(self) -> bool:
        if sum(len(old) + len(new) for old, new in self.runs) > _LONGEST_CHECK:
            return False
        old, new = self._tested(self._before), self._tested(self._after)
        declared = {
            token.text
            for _, added in self.runs
            for token in added
            if any(name.role & Role.DECLARATION for name in self._new.names_of(token))
        }
        known = {node.text for node in self._before} - declared
        subjects = {re.split(r"[?.\[(]", value)[0] for value in set(new) - set(old)}
        return len(new) > len(old) and not subjects.isdisjoint(known | {"self", "this"})

    def _adds_type(self) -> bool:
        """With no head in sight, only its type tells a parameter from an argument."""
        return any(self._is_in_type(token) for _, added in self.runs for token in added)

    def _signatures(self, nodes: list[Place]) -> list[tuple[str, list[str]]]:
        """Each function's name and those of its parameters."""
        return [
            (
                "".join(name.text for name in node.follow(".. name")),
                [name for parameter in node.follow("*") for name in _names_of(parameter)],
            )
            for node in nodes
            if node.type in self._dialect.parameters and node.field == "parameters"
        ]

    def _is_in_type(self, token: Place) -> bool:
        types = self._dialect.types
        return any(
            place.type in types or (place.parent and f"{place.parent.type}.{place.field}" in types)
            for place in token.upwards()
        )

    def _outside_types(self, nodes: list[Place]) -> list[Place]:
        return [node for node in nodes if not self._is_in_type(node)]

    def _tested(self, nodes: list[Place]) -> list[str]:
        pattern = re.compile(self._dialect.null_test, re.DOTALL)
        tests = (pattern.fullmatch(node.text) for node in nodes if node.type in self._dialect.tests)
        return [next(filter(None, test.groups())) for test in tests if test]


def _nodes(syntax: Syntax) -> Iterator[Place]:
    """In order, without comments."""
    assert syntax.table is not None
    pending = [syntax.root]
    while pending:
        if (place := pending.pop()).type not in syntax.table.comments:
            yield place
            pending += reversed(place.children())


def _tokens(nodes: list[Place]) -> list[Place]:
    return [node for node in nodes if not node.node.child_count and node.text.strip()]


def _names_of(parameter: Place) -> list[str]:
    names = parameter.follow("name") or parameter.follow("pattern")
    return [name.text for name in names] or [re.split(r"[:=]", parameter.text)[0].strip()]


def _are_akin(old: str, new: str) -> bool:
    """Respelled, or with a part exchanged. One with a part more is most often something else."""
    a, b = ({part.lower() for part in _PARTS.findall(word)} for word in (old, new))
    return a == b or (len(a & b) >= 2 and not (a < b or b < a))
