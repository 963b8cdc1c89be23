"""Counts the work that questions take, so that a caller can put a limit on it.

A unit is about a microsecond. An answer that is remembered costs nothing.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_left = ContextVar[int | None]("effort left", default=None)


class _ExhaustedError(Exception):
    pass


@contextmanager
def at_most(units: int | None) -> Iterator[None]:
    """Leaves the block early once it has spent `units`. Resolvers made in it must end with it."""
    token = _left.set(units)
    try:
        yield
    except _ExhaustedError:
        pass
    finally:
        _left.reset(token)


def spend(units: int) -> None:
    """Call it before the work is done."""
    if (left := _left.get()) is not None:
        if units > left:
            raise _ExhaustedError
        _left.set(left - units)
