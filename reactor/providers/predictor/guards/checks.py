"""A null check that the user added, and how it would read in another function."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from reactor.providers.predictor.examples import Example
from reactor.providers.predictor.guards.functions import Function, Parameter
from reactor.syntax.places import Place
from reactor.syntax.statements import statement_around, statements_of
from reactor.syntax.statements.table import naming
from reactor.workspace import syntax_of

_LEAVES = re.compile(
    r"\b(?:raise|throw|panic)\b|\breturn\b[ \t]*(?P<value>[^;\r\n]*?)[ ;}]*\r?$", re.M
)
_NULLS = ("None", "null", "undefined", "nil")
_WORD = re.compile(r"(?<![\w$.])[\w$]+")


class Check(NamedTuple):
    function: Function
    statement: Place
    variable: Parameter
    returned: str | None
    """What it returns; None if it raises."""

    @property
    def shape(self) -> str:
        """Its text on one line, whatever the variable."""
        return " ".join(self._with({self.variable.name: "…", self.function.name: "…"}).split())

    def written_for(self, function: Function, variable: Parameter) -> str | None:
        """None if it needs another parameter, which that function lacks."""
        lacking = {p.name for p in self.function.parameters if p != self.variable}
        lacking -= {p.name for p in function.parameters}
        if not lacking.isdisjoint(_WORD.findall(self.statement.text)):
            return None
        return self._with({self.function.name: function.name, self.variable.name: variable.name})

    def fits(self, function: Function) -> bool:
        """Whether the function can leave in the same way."""
        if self.returned is None:
            return True
        if function.result or self.function.result or function.guards.is_strict:
            is_null = self.returned in _NULLS and function.admits_null(function.result)
            return is_null or function.result == self.function.result
        return _gives_value(function) == _gives_value(self.function) or not self.returned

    def _with(self, names: dict[str, str]) -> str:
        return _WORD.sub(lambda word: names.get(word[0]) or word[0], self.statement.text)


def checks_in(example: Example) -> Iterator[Check]:
    """The finished null checks on a parameter that it put at the top of a function."""
    syntax = syntax_of(example.document) if example.document else None
    table = statements_of(syntax) if syntax else None
    if syntax is None or table is None or (guards := table.guards) is None:
        return
    for column, word in _added_checks(guards.check, example.old, example.new):
        if example.at is None or example.at + column >= len(syntax.text):
            continue
        statement = statement_around(table, syntax.root.leaf_at(example.at + column))
        if statement is None or not re.match(guards.check, statement.text):
            continue
        place = next((at for at in statement.upwards() if at.type in guards.functions), None)
        if place is None or place.node.has_error or statement.first("alternative"):
            continue
        function = Function(syntax, table, guards, place)
        variable = next((found for found in function.parameters if found.name == word), None)
        is_at_top = statement.key in (found.key for found in leading_checks(function))
        leaves = _LEAVES.search(statement.text)
        if variable and leaves and is_at_top and not _is_unfinished(example, statement):
            yield Check(function, statement, variable, leaves["value"])


def leading_checks(function: Function) -> Iterator[Place]:
    for statement in function.statements:
        if not re.match(function.guards.check, statement.text):
            return
        yield statement


def is_tested(function: Function, name: str) -> bool:
    """Whether the body compares, tests or assigns the variable anywhere."""
    tests = r"§ *(?:[!=]==?|=|is\b|\?[.?]|&&|\|\||and\b|or\b|instanceof\b|\? )"
    tests += r"|(?:!|\b(?:not|if|assert|typeof) \(?|(?i:isinstance|no\w*null)\()§(?![.\[])"
    return naming(tests, name).search(function.body) is not None


def _is_unfinished(example: Example, statement: Place) -> bool:
    """Whether the user may still be typing the name that it ends in."""
    if example.age or example.accepted or example.document is None:
        return False
    word = re.search(r"[\w$]*\Z", statement.text)
    assert word is not None
    if not word[0] or word[0] in (*_NULLS, "True", "False", "true", "false") or word[0].isdigit():
        return False
    if word[0] == "return":
        function = statement.parent.text if statement.parent else ""
        return re.search(r"\breturn +\S", function) is not None
    return len(syntax_of(example.document).offsets(word[0])) == 1 and not word[0].endswith("Error")


def _gives_value(function: Function) -> bool:
    return re.search(r"\breturn +[^\s;}]", function.body) is not None


@lru_cache(maxsize=1024)
def _added_checks(pattern: str, old: str, new: str) -> tuple[tuple[int, str], ...]:
    found = (match for match in re.finditer(pattern, new) if match[0] not in old)
    return tuple((match.start(), match[match.lastindex or 0]) for match in found)
