"""What a language's table says about blocks, null checks and declarations.

In a regex, § stands for the name in question.
"""

import re
from collections.abc import Sequence

from msgspec import Struct


class Guards(Struct, frozen=True, kw_only=True):
    check: str
    """A regex for the start of a null check. The group that matches is the variable."""
    functions: frozenset[str]
    siblings: Sequence[str]
    """The paths from a statement or a member to the function that it defines."""
    parameters: Sequence[str] = ("parameters *",)
    parameter: str
    """A regex for one, with the groups `names` and `type`. A default is part of the type."""
    result: str
    """The path from a function to the type of its result."""
    nullable: str
    """A regex for a type that admits null."""
    is_strict: bool = False
    """Whether a variable of any other type cannot even be compared with null."""
    nullable_definition: str = ""
    """A regex for the definition of a type that admits null."""
    dereference: str = r"§[.\[(]"


class Statements(Struct, frozen=True, kw_only=True):
    containers: frozenset[str]
    """Nodes whose children are statements or members."""
    opener: str
    """A regex for a line that opens a block which can go around existing code."""
    closer: str = "}"
    indent: str = "    "
    declaration: str
    """A regex for the start of a statement that declares one name."""
    private: str = ""
    """A regex that such a statement must match, if it is not in a function."""
    guards: Guards | None = None


def naming(pattern: str, name: str) -> re.Pattern[str]:
    return re.compile(pattern.replace("§", rf"(?<![\w$.]){re.escape(name)}(?![\w$])"))
