"""The provider protocol: a request goes in, and a stream of suggestions comes out."""

from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Callable, Iterable

from msgspec import Struct
from reactivex import Observable, abc, defer
from reactivex.disposable import SerialDisposable

from reactor.nes.request import Request
from reactor.nes.suggestion import Suggestion
from reactor.runtime import from_async
from reactor.streams.clock import require_scheduler, require_seconds

Suggest = Callable[
    [Request],
    Iterable[Suggestion]
    | AsyncIterable[Suggestion]
    | Awaitable[Iterable[Suggestion]]
    | Observable[Suggestion],
]


class Provider(Struct, frozen=True):
    """A source of suggestions, and its terms in the race. A bare function gets the defaults.

    Attributes:
        name: Names it in suggestions and logs.
        suggest: Gives a request's suggestions, best first. It is cancelled when they are no
            longer wanted. It may be a function or a generator, plain or async, or return an
            observable.
        handicap: Seconds for which its answer is held back, to give the others a chance.
        debounced: Whether it starts only once the user has paused, as a costly one should.
        rebased: Whether its suggestions are kept over edits elsewhere. If not, it is asked again.
    """

    name: str
    suggest: Suggest
    handicap: float = 0.0
    debounced: bool = False
    rebased: bool = True

    def __post_init__(self) -> None:
        require_seconds("handicap", self.handicap)
        if not callable(self.suggest):
            raise TypeError(f"a provider must be a function of a request, not {self.suggest!r}")


def as_provider(given: Provider | Suggest) -> Provider:
    if isinstance(given, Provider):
        return given
    return Provider(getattr(given, "__name__", type(given).__name__), given)


def suggestions_from(provider: Provider, request: Request) -> Observable[Suggestion]:
    def start(_: object) -> Observable[Suggestion]:
        answer = provider.suggest(request)
        if isinstance(answer, Observable):
            return answer
        if isinstance(answer, AsyncIterable):
            return from_async(lambda: answer)
        if isinstance(answer, Awaitable):
            return from_async(lambda: _awaited(answer))
        return _one_at_a_time(answer)

    return defer(start)


async def _awaited(answer: Awaitable[Iterable[Suggestion]]) -> AsyncIterator[Suggestion]:
    for suggestion in await answer:
        yield suggestion


def _one_at_a_time(suggestions: Iterable[Suggestion]) -> Observable[Suggestion]:
    """Give the scheduler a turn after each, so that the first is shown before the next is made."""

    def subscribe(
        observer: abc.ObserverBase[Suggestion], scheduler: abc.SchedulerBase | None = None
    ) -> abc.DisposableBase:
        clock, turn, remaining = (
            require_scheduler("a provider", scheduler),
            SerialDisposable(),
            iter(suggestions),
        )

        def emit(*_: object) -> None:
            try:
                suggestion = next(remaining)
            except StopIteration:
                observer.on_completed()
            except Exception as error:
                observer.on_error(error)
            else:
                turn.disposable = clock.schedule(emit)
                observer.on_next(suggestion)

        turn.disposable = clock.schedule(emit)
        return turn

    return Observable(subscribe)
