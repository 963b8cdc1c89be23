import logging
from collections.abc import Callable, Hashable
from typing import TypeVar

from reactivex import Observable, empty
from reactivex import operators as ops

from reactor.streams.recent import recent

T = TypeVar("T")

_log = logging.getLogger("reactor")


def merge_recent(
    size: int,
    *,
    key: Callable[[T], Hashable] | None = None,
    retracts: Callable[[T], bool] | None = None,
    expendable: Callable[[T], bool] | None = None,
) -> Callable[[Observable[Observable[T]]], Observable[tuple[T, ...]]]:
    """Keep one window, as `recent` does, over observables that come and go.

        first tab        --a-------------c------|
        second tab           ----b---#
        merge_recent(2)  --(a,)--(a,b)---(b,c)--|

    An inner observable that ends leaves its items in the window. If it fails, the error is logged
    and the others go on. The result completes when the source and every inner one have ended, and
    fails when the source does. Disposal unsubscribes from them all.
    """
    window = recent(size, key=key, retracts=retracts, expendable=expendable)

    def report(error: Exception, _: Observable[T]) -> Observable[T]:
        _log.error("a source of merge_recent failed", exc_info=error)
        return empty()

    def operator(sources: Observable[Observable[T]]) -> Observable[tuple[T, ...]]:
        contained = sources.map(lambda source: source.pipe(ops.catch(report)))
        return contained.pipe(ops.merge_all(), window)

    return operator
