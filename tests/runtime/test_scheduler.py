import asyncio
import math
import threading
import tracemalloc
from datetime import timedelta

import anyio
import anyio.lowlevel
import pytest
import reactivex
import trio.testing

from reactor.runtime import Stream, open_scheduler
from reactor.streams.clock import seconds_now

pytestmark = pytest.mark.anyio


async def turn(scheduler):
    """Wait until the actions that are due have run."""
    done = anyio.Event()
    scheduler.schedule(lambda *_: done.set())
    await done.wait()


async def test_actions_run_in_order_unless_disposed(scheduler):
    ran = []
    timers = [scheduler.schedule(lambda _, state: ran.append(state), n) for n in range(4)]
    timers[1].dispose()
    assert ran == []
    await turn(scheduler)
    assert ran == [0, 2, 3]


async def test_a_nearer_timer_wakes_a_sleeping_scheduler(scheduler):
    scheduler.schedule_relative(3600, lambda *_: None)
    await anyio.wait_all_tasks_blocked()
    assert await Stream(reactivex.timer(0.001), scheduler) == 0


def test_timers_follow_the_event_loops_clock():
    async def main():
        async with open_scheduler() as scheduler:
            start, ran = seconds_now(scheduler), []

            def note(_, name):
                ran.append((name, round(seconds_now(scheduler) - start, 3)))

            scheduler.schedule_relative(timedelta(hours=1), note, "relative")
            scheduler.schedule_absolute(scheduler.now + timedelta(seconds=90), note, "absolute")
            scheduler.schedule_relative(-5, note, "past")
            ticks = scheduler.schedule_periodic(40, lambda _: note(None, "tick"))
            await anyio.sleep(100)
            ticks.dispose()
            await anyio.sleep(7200)
        return ran

    ran = trio.run(main, clock=trio.testing.MockClock(autojump_threshold=0))
    assert ran == [("past", 0), ("tick", 40), ("tick", 80), ("absolute", 90), ("relative", 3600)]


async def test_an_action_that_keeps_rescheduling_starves_nobody_and_can_be_disposed(scheduler):
    runs = []

    def again(scheduler, _):
        runs.append(1)
        return scheduler.schedule(again)

    with scheduler.schedule(again):
        while len(runs) < 1500:
            await anyio.lowlevel.checkpoint()
    count = len(runs)
    await turn(scheduler)
    assert len(runs) == count


async def test_failures_are_logged_and_contained(scheduler, caplog):
    async def fail():
        raise LookupError("in a task")

    scheduler.schedule(lambda *_: 1 / 0)
    scheduler.spawn(fail)
    await anyio.wait_all_tasks_blocked()
    await turn(scheduler)
    assert [record.exc_info[0] for record in caplog.records] == [ZeroDivisionError, LookupError]


async def test_cancelled_timers_do_not_pile_up(scheduler):
    tracemalloc.start()
    for _ in range(5000):
        scheduler.schedule_relative(3600, print).dispose()
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 100_000


async def test_nan_is_refused(scheduler):
    with pytest.raises(ValueError, match="duetime"):
        scheduler.schedule_relative(math.nan, print)


async def test_other_threads_have_one_door(scheduler):
    def from_a_thread():
        with pytest.raises(RuntimeError, match="call_from_thread"):
            scheduler.schedule(print)
        with pytest.raises(ZeroDivisionError):
            scheduler.call_from_thread(lambda: 1 / 0)
        return scheduler.call_from_thread(threading.get_ident)

    assert await anyio.to_thread.run_sync(from_a_thread) == threading.get_ident()
    assert scheduler.call_from_thread(threading.get_ident) == threading.get_ident()


def test_a_plain_asyncio_callback_may_schedule():
    async def main():
        async with open_scheduler() as scheduler:
            done = asyncio.Event()
            asyncio.get_running_loop().call_soon(scheduler.schedule, lambda *_: done.set())
            return await asyncio.wait_for(done.wait(), 30)

    assert asyncio.run(main())


async def test_leaving_ends_every_task_and_closes_the_doors():
    before = {task.id for task in anyio.get_running_tasks()}
    async with open_scheduler() as scheduler:
        scheduler.spawn(anyio.sleep_forever)
        scheduler.schedule_relative(3600, print)
        await anyio.wait_all_tasks_blocked()
    assert {task.id for task in anyio.get_running_tasks()} == before
    for door in (scheduler.schedule, scheduler.spawn, scheduler.call_from_thread):
        with pytest.raises(anyio.ClosedResourceError, match="closed"):
            door(print)


@pytest.mark.parametrize("error", [KeyError("k"), SystemExit(2), ExceptionGroup("g", [OSError()])])
async def test_the_blocks_exception_comes_out_as_itself(error):
    with pytest.raises(type(error)) as raised:
        async with open_scheduler():
            raise error
    assert repr(raised.value) == repr(error)


async def test_the_block_can_be_cancelled():
    with anyio.CancelScope() as scope:
        async with open_scheduler():
            scope.cancel()
            await anyio.sleep_forever()
    assert scope.cancelled_caught
