from typing import TypeVar, cast

from reactivex import Observable

T = TypeVar("T")


def of_type(source: Observable[object], kind: type[T]) -> Observable[T]:
    return cast(Observable[T], source.filter(lambda item: isinstance(item, kind)))
