"""Says what it means that one scope declares both the old name and the new."""

from reactor.syntax import Name, Node
from reactor.syntax.declarations import declared_by, spelling
from reactor.syntax.names import scope_of


def lives_on(old: Name, new: str) -> bool:
    """Tells whether the old name stays by design: as an import, an alias or a wrapper."""
    holder = old.holder
    if old.has("implicit"):
        return False
    is_wrapper = holder.start < old.start and new in holder.text
    return old.has("import") or is_wrapper or holder.text.endswith(f"= {new}")


def is_redeclared(*names: Name) -> bool:
    """Tells whether one of some names is meant to be declared again, as a prototype is."""
    return any(
        name.token.has("redeclared") or name.holder.has("redeclared", "prototype") for name in names
    )


def is_copy(a: Name, b: Name) -> bool:
    """Tells whether two declarations stand side by side, as when one was pasted and renamed."""
    if is_redeclared(a, b):
        return False
    if a.file.language.overloads and _parameters(a) != _parameters(b):
        return False
    if a.has("implicit") and b.has("implicit") and _function_of(a) is not _function_of(b):
        return False
    return a.token.depth == b.token.depth


def reads_first(use: Name, first: Name, second: Name) -> bool:
    """Tells whether a use can only be reading what the first of two assignments gave."""
    return (
        first.holder.end <= use.start < second.holder.end
        and not second.holder.has("function", "class")
        and _function_of(use) is _function_of(second)
    )


def _parameters(name: Name) -> str:
    declared = declared_by(name.token)
    return spelling(declared.parameter_list) if declared else ""


def _function_of(name: Name) -> Node:
    return scope_of(name.token, skip_blocks=True)
