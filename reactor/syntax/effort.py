"""Counts the work that questions take, so that a caller can put a limit on it.

A unit is about a microsecond. An answer that is remembered costs nothing.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass(slots=True)
class _Allowance:
    left: int


_allowance = ContextVar[_Allowance | None]("allowance", default=None)


class _ExhaustedError(Exception):
    pass


@contextmanager
def at_most(units: int | None) -> Iterator[None]:
    """Leaves the block early once it has spent `units`. Resolvers made in it must end with it."""
    token = _allowance.set(None if units is None else _Allowance(units))
    try:
        yield
    except _ExhaustedError:
        pass
    finally:
        _allowance.reset(token)


def spend(units: int) -> None:
    """Call it before the work is done."""
    if allowance := _allowance.get():
        if units > allowance.left:
            raise _ExhaustedError
        allowance.left -= units
