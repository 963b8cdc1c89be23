from datetime import datetime

import pytest

from reactor.runtime import open_scheduler
from reactor.runtime.wall_clock import local_time


def test_the_local_time_follows_a_virtual_clock_with_or_without_a_loop(virtual_time):
    async def read():
        async with open_scheduler() as scheduler:
            return local_time(scheduler)

    virtual_time.advance(7200)
    assert local_time(virtual_time) == virtual_time.run(read) == datetime.fromtimestamp(7200)


@pytest.mark.anyio
async def test_the_local_time_keeps_up_when_the_machine_has_slept(scheduler, monkeypatch):
    monkeypatch.setattr("time.time", lambda: 4e9)
    assert local_time(scheduler) == datetime.fromtimestamp(4e9)
