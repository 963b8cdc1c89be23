"""The operators that turn deadlines into work: a timer and an actor for each session."""

from collections.abc import Awaitable, Callable, Iterable
from functools import partial

from anyio.abc import TaskGroup
from reactivex import Observable
from reactivex.abc import DisposableBase, ObserverBase, SchedulerBase
from reactivex.disposable import CompositeDisposable, Disposable

from reactor.chat.stores.contract import Deadline
from reactor.streams.clock import require_scheduler, seconds_now


def when_due(deadlines: Observable[Iterable[Deadline]]) -> Observable[str]:
    """Emit each session at the earliest deadline that it has been given since it last woke.

    Deadlines come from several sources and may be stale. Waking early is safe, since the store then
    answers with the true one. Those that come together count from one moment, however long it
    takes to set their timers.
    """

    def subscribe(observer: ObserverBase[str], given: SchedulerBase | None) -> DisposableBase:
        scheduler = require_scheduler("when_due", given)
        timers: dict[str, tuple[float, DisposableBase]] = {}

        def wake(session: str, *_: object) -> None:
            del timers[session]
            observer.on_next(session)

        def set_timers(together: Iterable[Deadline]) -> None:
            now = seconds_now(scheduler)
            for deadline in together:
                set_timer(deadline.session, now + deadline.wait)

        def set_timer(session: str, due: float) -> None:
            if session in timers:
                if timers[session][0] <= due:
                    return
                timers[session][1].dispose()
            wait = max(due - seconds_now(scheduler), 0.0)
            timers[session] = due, scheduler.schedule_relative(wait, partial(wake, session))

        def cancel_all() -> None:
            for _, timer in timers.values():
                timer.dispose()

        source = deadlines.subscribe(set_timers, observer.on_error, scheduler=scheduler)
        return CompositeDisposable(source, Disposable(cancel_all))

    return Observable(subscribe)


def actor_per_session(
    tasks: TaskGroup, act: Callable[[str], Awaitable[None]]
) -> Callable[[str], None]:
    """A subscriber that runs `act` in one task per live session.

    An actor's mailbox holds one wake: however many come while it is busy, it acts once more.
    """
    is_woken: dict[str, bool] = {}

    async def live(session: str) -> None:
        while is_woken[session]:
            is_woken[session] = False
            await act(session)
        del is_woken[session]

    def wake(session: str) -> None:
        if session not in is_woken:
            tasks.start_soon(live, session)
        is_woken[session] = True

    return wake
