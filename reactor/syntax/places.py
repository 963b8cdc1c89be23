"""Nodes that know their way to the root, and the two notations that tables use to name them.

A *path* leads from a place to others: `superclasses *`. Each step is a child's field or type,
`*` for any named child, `..` for the parent, `<` and `>` for the named siblings, or `^type` for
the nearest node of that type at or above the place.
`step=regex` keeps only the nodes whose text matches.

A *selector* says where a place sits, outermost ancestor first: `call.arguments argument_list`.
Each part is an ancestor's type, then any conditions on it, then the field that leads on. A
condition is a step that must lead somewhere, `{alias}`, or nowhere, `{!alias}`. The field
`first` stands for the first named child.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from tree_sitter import Node

from reactor.syntax.effort import spend

MAX_DEPTH = 400


class Place:
    """A node of one text's tree. Offsets count code points."""

    __slots__ = ("_source", "depth", "end", "field", "node", "parent", "start", "type")

    def __init__(
        self, source: str, node: Node, parent: "Place | None" = None, field: str | None = None
    ) -> None:
        self._source = source
        self.node = node
        self.parent = parent
        self.field = field
        self.type = node.type
        self.start = node.start_byte
        self.end = node.end_byte
        self.depth: int = parent.depth + 1 if parent else 0

    @property
    def text(self) -> str:
        return self._source[self.start : self.end]

    @property
    def key(self) -> tuple[int, int]:
        """Equal for the same node, however it was reached."""
        return self.start, self.depth

    def is_preceded_by(self, pattern: str) -> bool:
        ending = re.compile(rf"(?:{pattern})\Z")
        return ending.search(self._source, max(self.start - 60, 0), self.start) is not None

    def is_followed_by(self, pattern: str) -> bool:
        return re.compile(pattern).match(self._source, self.end) is not None

    def upwards(self) -> Iterator["Place"]:
        """This place, then its ancestors."""
        place: Place | None = self
        while place is not None:
            yield place
            place = place.parent

    def leaf_at(self, offset: int) -> "Place":
        """The smallest node that holds the character at `offset`; fastest from a place near it."""
        place = self
        while place.parent and not place.start <= offset < place.end:
            place = place.parent
        cursor = place.node.walk()
        while place.depth < MAX_DEPTH and cursor.goto_first_child_for_byte(offset) is not None:
            node = cursor.node
            if node is None or node.start_byte > offset:
                break
            spend(2)
            place = Place(self._source, node, place, cursor.field_name)
        return place

    def children(self) -> list["Place"]:
        return [
            Place(self._source, node, self, self.node.field_name_for_child(index))
            for index, node in enumerate(self.node.children)
        ]

    def follow(self, path: str) -> list["Place"]:
        places = [self]
        for step in path.split():
            places = [found for place in places for found in place._step(step)]
        return places

    def first(self, path: str) -> "Place | None":
        return next(iter(self.follow(path)), None)

    def sits_in(self, selector: str) -> bool:
        place = self
        for edge in edges_of(selector):
            parent = place.parent
            if parent is None or parent.type != edge.type or not place._is_in(edge.field):
                return False
            if any(bool(parent._step(step)) != wanted for step, wanted in edge.conditions):
                return False
            place = parent
        return True

    def _is_in(self, field: str | None) -> bool:
        if field == "first" and self.parent:
            return self.parent._step("*")[0].key == self.key
        return field in (None, self.field)

    def _step(self, step: str) -> list["Place"]:
        if step == "..":
            return [self.parent] if self.parent else []
        if step.startswith("^"):
            return [place for place in self.upwards() if place.type == step[1:]][:1]
        name, pattern = _split_step(step)
        spend(4 + self.node.child_count)
        if name in ("<", ">"):
            node = self.node.prev_named_sibling if name == "<" else self.node.next_named_sibling
            found = [Place(self._source, node, self.parent)] if node else []
        elif fielded := self.node.children_by_field_name(name):
            found = [Place(self._source, node, self, name) for node in fielded if node.is_named]
        else:
            found = [
                Place(self._source, node, self, self.node.field_name_for_child(index))
                for index, node in enumerate(self.node.children)
                if (node.is_named and not node.is_extra if name == "*" else node.type == name)
            ]
        return [place for place in found if pattern is None or pattern.fullmatch(place.text)]


class Edge(NamedTuple):
    type: str
    field: str | None
    conditions: tuple[tuple[str, bool], ...]


@cache
def edges_of(selector: str) -> tuple[Edge, ...]:
    """A selector's parts, innermost first."""
    return tuple(
        Edge(
            type,
            field or None,
            tuple((step, not bang) for bang, step in re.findall(r"{(!?)(.+?)}", conditions)),
        )
        for type, conditions, field in reversed(re.findall(r"(\w+)({\S+})?\.?(\w*)", selector))
    )


@cache
def _split_step(step: str) -> tuple[str, re.Pattern[str] | None]:
    match = re.fullmatch(r"(\w+|[*<>])=(.+)", step)
    return (match[1], re.compile(match[2], re.DOTALL)) if match else (step, None)
