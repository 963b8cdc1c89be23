from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

import anyio


@asynccontextmanager
async def in_background(*works: Callable[[], Awaitable[object]]) -> AsyncIterator[None]:
    """Run `works` until the block is left. The first error is raised as it is, in no group."""

    async def run(work: Callable[[], Awaitable[object]]) -> None:
        await work()

    try:
        async with anyio.create_task_group() as tasks:
            for work in works:
                tasks.start_soon(run, work)
            yield
            tasks.cancel_scope.cancel()
    except BaseExceptionGroup as group:
        error = group.exceptions[0]
    else:
        return
    raise error
