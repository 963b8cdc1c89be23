import anyio
import pytest
import reactivex
from reactivex import Observable
from reactivex import operators as ops
from reactivex.disposable import CompositeDisposable

from reactor.runtime import from_async
from reactor.testing import check_operator


def operator(subscribe):
    return lambda source: Observable(lambda observer, clock: subscribe(source, observer, clock))


@operator
def flushes_too_late(source, observer, _):
    def complete():
        observer.on_completed()
        observer.on_next("the rest")

    return source.subscribe(observer.on_next, observer.on_error, complete)


@operator
def completes_after_failing(source, observer, _):
    def fail(error):
        observer.on_error(error)
        observer.on_completed()

    return source.subscribe(observer.on_next, fail, observer.on_completed)


@operator
def forgets_its_timer(source, observer, clock):
    def hold(item):
        clock.schedule_relative(0.01, lambda *_: None)

    return source.subscribe(hold, observer.on_error, observer.on_completed)


@operator
def forgets_its_task(source, observer, clock):
    clock.spawn(anyio.sleep_forever)
    return source.subscribe(observer)


@operator
def forgets_its_source(source, observer, _):
    source.subscribe(observer)
    return CompositeDisposable()


def counts_for_everyone(source):
    seen = []
    return source.map(lambda item: seen.append(item) or len(seen))


def resets_shared_state(source):
    seen = []

    def subscribe(observer, _):
        seen.clear()
        return source.map(lambda item: seen.append(item) or len(seen)).subscribe(observer)

    return Observable(subscribe)


@pytest.mark.parametrize(
    ("broken", "law"),
    [
        (flushes_too_late, "nothing is emitted after the end"),
        (completes_after_failing, "nothing is emitted after the end"),
        (forgets_its_timer, "cancels all timers and tasks"),
        (forgets_its_task, "cancels all timers and tasks"),
        (forgets_its_source, "disposal unsubscribes from the source"),
        (counts_for_everyone, "(?s)share no state.*run again"),
        (resets_shared_state, "(?s)share no state.*with another"),
        (ops.share(), "share no state"),
    ],
)
def test_a_broken_law_is_named_and_drawn(broken, law):
    with pytest.raises(AssertionError, match=law) as raised:
        check_operator(broken)
    assert str(raised.value).splitlines()[1].startswith("source")


async def slowly():
    await anyio.sleep(0.25)
    yield "answer"


LAWFUL = {
    "map": ops.map(str),
    "take": ops.take(2),
    "first": ops.first(),
    "scan": ops.scan(max),
    "debounce": ops.debounce(0.25),
    "delay": ops.delay(0.25),
    "timeout": ops.timeout(0.5),
    "timestamp": ops.timestamp(),
    "buffer": ops.buffer_with_time(5.0),
    "retry": ops.retry(2),
    "async": ops.switch_map(lambda _: from_async(slowly)),
}


@pytest.mark.parametrize("lawful", LAWFUL.values(), ids=LAWFUL)
def test_lawful_operators_pass(lawful):
    assert check_operator(lawful) is None


def test_a_check_that_would_prove_nothing_is_refused():
    check_operator(ops.map(str.upper), values="ab")
    with pytest.raises(TypeError, match="pass values"):
        check_operator(ops.map(str.upper))
    with pytest.raises(TypeError, match="pass values"):
        check_operator(ops.map(int), values="ab")
    with pytest.raises(ValueError, match="at least one"):
        check_operator(ops.map(str), values=[])
    with pytest.raises(TypeError, match="must return an observable"):
        check_operator(lambda _: None)


def test_an_operator_that_ignores_the_scheduler_is_caught():
    def forgetful(source):
        return reactivex.Observable(lambda observer, _: source.delay(0.2).subscribe(observer))

    with pytest.raises(AssertionError, match="not a thread"):
        check_operator(forgetful)
