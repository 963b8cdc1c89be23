"""How each language writes blocks, null checks and declarations."""

from reactor.syntax.places import Place
from reactor.syntax.statements.languages import TABLES
from reactor.syntax.statements.table import Statements
from reactor.syntax.tree import Syntax


def statements_of(syntax: Syntax) -> Statements | None:
    return TABLES.get(syntax.table.family) if syntax.table else None


def statement_around(table: Statements, place: Place) -> Place | None:
    """The innermost statement or member that holds a place."""
    return next(
        (
            at
            for at in place.upwards()
            if at.parent and at.parent.type in table.containers and at.type not in table.containers
        ),
        None,
    )
