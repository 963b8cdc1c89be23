from collections.abc import Callable
from typing import TypeVar

from reactivex import Observable, abc

T = TypeVar("T")


def start_with_current(current: Callable[[], T]) -> Callable[[Observable[T]], Observable[T]]:
    """Emits what `current` gives at subscription, and then the source's items.

    Unlike `start_with`, it subscribes to the source at once on any scheduler, and misses none.
    """

    def apply(source: Observable[T]) -> Observable[T]:
        def subscribe(
            observer: abc.ObserverBase[T], scheduler: abc.SchedulerBase | None = None
        ) -> abc.DisposableBase:
            observer.on_next(current())
            return source.subscribe(observer, scheduler=scheduler)

        return Observable(subscribe)

    return apply
