"""The bridge from `async for` to observables."""

from collections.abc import AsyncGenerator, AsyncIterable, Awaitable, Callable
from typing import Protocol, TypeVar, runtime_checkable

import anyio.lowlevel
from reactivex import Observable
from reactivex.abc import DisposableBase, ObserverBase, SchedulerBase

T = TypeVar("T")


@runtime_checkable
class Spawner(Protocol):
    """A scheduler that can also run async functions."""

    def spawn(self, work: Callable[[], Awaitable[object]]) -> DisposableBase:
        """Start `work` in a task, which disposing the result cancels."""


def from_async(factory: Callable[[], AsyncIterable[T]]) -> Observable[T]:
    """Emit the items of `factory()`, such as an async generator, then complete or fail as it does.

    Each subscription calls `factory` in a new task of the scheduler given to `subscribe`, which
    must be a `Spawner`. Disposal cancels the task and closes the generator.
    """

    async def emit_all(observer: ObserverBase[T]) -> None:
        items = aiter(factory())
        try:
            async for item in items:
                observer.on_next(item)
                await anyio.lowlevel.checkpoint()  # The generator itself may never wait.
        finally:
            if isinstance(items, AsyncGenerator):
                await items.aclose()

    async def run(observer: ObserverBase[T]) -> None:
        try:
            await emit_all(observer)
        except Exception as error:
            observer.on_error(error)
        else:
            observer.on_completed()

    def subscribe(observer: ObserverBase[T], scheduler: SchedulerBase | None) -> DisposableBase:
        if not isinstance(scheduler, Spawner):
            raise TypeError(
                "from_async needs a scheduler that can spawn tasks: "
                "pass the one from open_scheduler() to subscribe()"
            )
        return scheduler.spawn(lambda: run(observer))

    return Observable(subscribe)
