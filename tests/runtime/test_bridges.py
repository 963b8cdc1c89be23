from contextlib import closing

import anyio
import pytest
import reactivex
from reactivex.internal import SequenceContainsNoElementsError

from reactor.runtime import Stream, from_async
from reactor.runtime.broadcast import Broadcast
from reactor.streams import adaptive_debounce

pytestmark = pytest.mark.anyio


async def collect(stream):
    return [item async for item in stream]


async def test_a_stream_can_be_looped_over_and_awaited(scheduler):
    stream = Stream(reactivex.of(1, 2, None), scheduler)
    assert await collect(stream) == [1, 2, None]
    assert await stream is None


async def test_a_stream_lends_its_scheduler_to_its_source(scheduler):
    keys, done = Broadcast(), anyio.Event()
    Stream(keys.pipe(adaptive_debounce(lambda: 0)), scheduler).subscribe(lambda _: done.set())
    keys.tell("a")
    assert not done.is_set()
    await done.wait()


async def test_an_error_comes_after_the_values_before_it(scheduler):
    stream = Stream(reactivex.concat(reactivex.of(1), reactivex.throw(KeyError())), scheduler)
    items = aiter(stream)
    assert await anext(items) == 1
    with pytest.raises(KeyError):
        await anext(items)
    with pytest.raises(KeyError):
        await stream


async def test_an_empty_stream_has_no_last_value(scheduler):
    with pytest.raises(SequenceContainsNoElementsError):
        await Stream(reactivex.empty(), scheduler)


async def test_a_slow_loop_loses_the_oldest_values(scheduler):
    assert await collect(Stream(reactivex.from_iterable(range(9)), scheduler, buffer=2)) == [7, 8]


async def test_break_unsubscribes_at_once(scheduler):
    actor = Broadcast()
    scheduler.schedule(lambda *_: actor.tell("a"))
    async for _ in Stream(actor, scheduler):
        assert actor.has_subscribers
        break
    assert not actor.has_subscribers


async def test_an_exception_in_the_loop_unsubscribes(scheduler):
    actor = Broadcast()
    scheduler.schedule(lambda *_: actor.tell("a"))
    with pytest.raises(KeyError):
        async for item in Stream(actor, scheduler):
            raise KeyError(item)
    assert not actor.has_subscribers


@pytest.mark.parametrize("read", [collect, lambda stream: stream], ids=["loop", "await"])
async def test_cancellation_unsubscribes(scheduler, read):
    actor = Broadcast()
    with anyio.CancelScope() as scope:
        scheduler.schedule(lambda *_: scope.cancel())
        await read(Stream(actor, scheduler))
    assert scope.cancelled_caught
    await anyio.wait_all_tasks_blocked()  # Until then, the backend holds a comprehension's frame.
    assert not actor.has_subscribers


async def test_each_subscription_runs_the_generator_anew(scheduler):
    async def letters():
        yield "a"
        yield "b"

    stream = Stream(from_async(letters), scheduler)
    assert await collect(stream) == await collect(stream) == ["a", "b"]


async def test_a_generators_error_is_the_streams(scheduler):
    async def failing():
        yield 1 / 0

    with pytest.raises(ZeroDivisionError):
        await Stream(from_async(failing), scheduler)


@pytest.mark.parametrize("waits", [True, False])
async def test_disposal_ends_a_generator_whether_it_waits_or_not(scheduler, waits):
    closed = anyio.Event()

    async def endless():
        try:
            while True:
                yield "a"
                if waits:
                    await anyio.sleep_forever()
        finally:
            closed.set()

    async for item in Stream(from_async(endless), scheduler):
        assert item == "a"
        break
    await closed.wait()


async def test_work_that_is_disposed_at_once_never_starts(scheduler):
    started = []
    from_async(lambda: started.append(1)).subscribe(scheduler=scheduler).dispose()
    await anyio.wait_all_tasks_blocked()
    assert started == []


def test_a_scheduler_that_cannot_spawn_is_refused():
    with pytest.raises(TypeError, match="open_scheduler"):
        from_async(list).subscribe()


def test_a_coroutine_function_emits_its_result_or_its_error(marbles):
    async def invert(number):
        await anyio.sleep(0.2)
        return 1 / number

    marbles.expect(from_async(lambda: invert(2)), "--(a|)", a=0.5)
    marbles.expect(from_async(lambda: invert(0)), "--#", error=ZeroDivisionError)
    marbles.expect(from_async(anyio.sleep_forever), "--!")
    assert marbles.scheduler.pending == 0


async def test_what_can_be_both_looped_over_and_awaited_is_looped_over(scheduler):
    source = from_async(lambda: Stream(reactivex.of(1, 2), scheduler))
    assert await collect(Stream(source, scheduler)) == [1, 2]


def test_a_coroutine_in_place_of_its_function_is_refused():
    with closing(anyio.sleep(1)) as coroutine, pytest.raises(TypeError, match="takes a function"):
        from_async(coroutine)
