"""The inbox's stores: SQLite, and Redis or Valkey."""

import os
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager

from reactor.chat.errors import StoreUnavailableError
from reactor.chat.stores.contract import Store
from reactor.chat.stores.sqlite import open_sqlite


def open_store(
    where: str | os.PathLike[str], clock: Callable[[], float]
) -> AbstractAsyncContextManager[Store]:
    location = os.fspath(where)
    scheme, is_url, _ = location.partition("://")
    if location and not is_url:
        return open_sqlite(location, clock)
    if scheme not in ("redis", "rediss", "redis+sentinel", "rediss+sentinel"):
        raise ValueError(
            "a store is a file, or a redis:// or rediss:// URL (redis+sentinel:// or"
            f" rediss+sentinel:// for Sentinel), not {scheme + is_url!r}"
        )
    try:
        from reactor.chat.stores.redis import open_redis
    except ModuleNotFoundError as missing:
        if missing.name != "coredis":
            raise
        raise StoreUnavailableError(
            "a Redis store needs an extra: pip install 'reactor-nes[redis]'"
        ) from None
    return open_redis(location)
