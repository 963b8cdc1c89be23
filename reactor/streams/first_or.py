from collections.abc import Callable
from typing import TypeVar

from reactivex import Observable, abc

T = TypeVar("T")
U = TypeVar("U")


def first_or(otherwise: Callable[[], U]) -> Callable[[Observable[T]], Observable[T | U]]:
    """Emits the first item or, if the source ends without one, what `otherwise` then gives."""

    def apply(source: Observable[T]) -> Observable[T | U]:
        def subscribe(
            observer: abc.ObserverBase[T | U], scheduler: abc.SchedulerBase | None
        ) -> abc.DisposableBase:
            def end_with(item: T | U) -> None:
                observer.on_next(item)
                observer.on_completed()

            return source.subscribe(
                end_with, observer.on_error, lambda: end_with(otherwise()), scheduler=scheduler
            )

        return Observable(subscribe)

    return apply
