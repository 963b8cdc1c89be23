import pytest

from reactor.runtime import open_scheduler


@pytest.fixture
async def scheduler(anyio_backend):
    async with open_scheduler() as scheduler:
        yield scheduler
