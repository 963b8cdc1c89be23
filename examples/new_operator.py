"""A new operator and its tests. Run this file with python to see it drawn, or with pytest."""

from collections.abc import Callable
from typing import TypeVar

from reactivex import Observable
from reactivex.abc import DisposableBase, ObserverBase, SchedulerBase
from reactivex.disposable import CompositeDisposable, SerialDisposable

from reactor.testing import Marbles, Timeline, check_operator

T = TypeVar("T")


def bursts(pause: float) -> Callable[[Observable[T]], Observable[str]]:
    """Join keys into one string, and emit it once `pause` seconds pass without another."""

    def operator(keys: Observable[T]) -> Observable[str]:
        def subscribe(observer: ObserverBase[str], clock: SchedulerBase | None) -> DisposableBase:
            if clock is None:
                raise ValueError("bursts needs a scheduler: pass one to subscribe()")
            # State made here belongs to one subscription. Move it up, and test_laws fails.
            typed: list[str] = []
            timer = SerialDisposable()

            def flush(*_: object) -> None:
                burst, typed[:] = "".join(typed), []
                if burst:
                    observer.on_next(burst)

            def hold(key: T) -> None:
                typed.append(str(key))
                timer.disposable = clock.schedule_relative(pause, flush)

            def complete() -> None:
                flush()
                observer.on_completed()

            subscription = keys.subscribe(hold, observer.on_error, complete, scheduler=clock)
            return CompositeDisposable(subscription, timer)

        return Observable(subscribe)

    return operator


def test_a_pause_ends_a_burst(marbles: Marbles) -> None:
    keys = marbles.cold("-hi-----y-o-----")
    expected = "         -----A-------B--"
    marbles.expect(keys.pipe(bursts(0.3)), expected, A="hi", B="yo")


def test_completion_does_not_wait(marbles: Marbles) -> None:
    marbles.expect(marbles.cold("o 5ms k|").pipe(bursts(0.3)), "105ms (A|)", A="ok")


def test_laws() -> None:
    check_operator(bursts(0.3))


if __name__ == "__main__":
    test_a_pause_ends_a_burst(Marbles())
    test_completion_does_not_wait(Marbles())
    test_laws()

    marbles = Marbles()
    keys = marbles.hot("-hi-----y-o-----|")
    timeline = Timeline(marbles.scheduler)
    timeline.watch("keys", keys)
    timeline.watch("bursts", keys.pipe(bursts(0.3)))
    marbles.scheduler.advance(2)
    print(timeline)
