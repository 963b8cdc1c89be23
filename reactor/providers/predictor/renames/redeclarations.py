"""What it means that one scope declares both the old name and the new."""

from reactor.syntax.names import Name, scope_of
from reactor.syntax.table import Language, Role


def lives_on(old: Name, new: str) -> bool:
    """Whether the old name stays by design: as an import, an alias or a wrapper of the new."""
    holder = old.holder
    if old.role & Role.INFORMAL:
        return False
    is_wrapper = holder.start < old.start and new in holder.text
    return bool(old.role & Role.IMPORT) or is_wrapper or holder.text.endswith(f"= {new}")


def is_copy(table: Language, a: Name, b: Name) -> bool:
    """Whether two declarations stand side by side, as when one was pasted and then renamed."""
    if any(name.token.sits_in(variant) for name in (a, b) for variant in table.variants):
        return False
    if table.signature and len({_signature(table, name) for name in (a, b)}) > 1:
        return False
    if a.role & b.role & Role.INFORMAL and _function_of(table, a) != _function_of(table, b):
        return False
    return a.token.depth == b.token.depth


def reads_first(table: Language, use: Name, first: Name, second: Name) -> bool:
    """Whether a use can only be reading what the first of two assignments gave."""
    return (
        first.holder.end <= use.start < second.holder.end
        and second.holder.type not in table.scopes
        and _function_of(table, use) == _function_of(table, second)
    )


def _signature(table: Language, name: Name) -> str:
    return "".join(place.text for place in name.holder.follow(table.signature))


def _function_of(table: Language, name: Name) -> tuple[int, int]:
    return scope_of(table, name.token, skip_blocks=True).key
