from typing import TypeVar

from reactivex import Observable, just
from reactivex.scheduler import ImmediateScheduler

T = TypeVar("T")


def at_once(value: T) -> Observable[T]:
    """`just`, without waiting for the turn of the subscriber's scheduler."""
    return just(value, ImmediateScheduler())
