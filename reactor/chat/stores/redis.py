"""The store for many workers: Redis or Valkey. The steps themselves are in `redis_steps.lua`."""

import logging
import zlib
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, suppress
from importlib.resources import files
from typing import Any, TypeVar

import anyio

from reactor.chat.errors import StoreUnavailableError
from reactor.chat.reports import Backlog, Waiting
from reactor.chat.stores.contract import (
    MOST_DEADLINES,
    REMEMBER_IDS,
    Claim,
    Deadline,
    Entry,
    NameRecord,
    Outcome,
    Receipt,
    Redirect,
    Sealed,
    Store,
    milliseconds,
)
from reactor.chat.stores.redis_connection import Argument
from reactor.chat.stores.redis_link import RedirectError
from reactor.chat.stores.redis_router import Router, open_router
from reactor.chat.stores.redis_url import parse_url

T = TypeVar("T")

_log = logging.getLogger("reactor")

SCRIPT = files("reactor.chat.stores").joinpath("redis_steps.lua").read_text(encoding="utf-8")

_SHARDS = 16
"""Part of the format. A shard's keys share a hash tag, so no step crosses a cluster's slots."""

_SHARD_KEYS = ("format", "clock", "deadlines", "ages", "parked", "absent")
_SESSION_KEYS = ("queue", "data", "seen", "link")


class _RedisStore:
    """Waits for replicas in the steps that an acknowledgement, a commit or an erasure rests on.

    The other steps do not wait, so deliveries go on. If a failover undoes one, a batch goes again.
    """

    def __init__(self, router: Router, prefix: str, replicas: int) -> None:
        self._router, self._prefix, self._replicas = router, prefix, replicas
        self._shard_keys = [
            [self._key(shard, name) for name in _SHARD_KEYS] for shard in range(_SHARDS)
        ]
        self._has_failing_shards = False

    async def put(self, entry: Entry) -> Receipt | Redirect | None:
        timing = entry.timing
        stored = await self._step(
            "put",
            entry.session,
            *(entry.key, milliseconds(REMEMBER_IDS), entry.body, entry.batch),
            *(milliseconds(timing.quiet), milliseconds(timing.max_wait), timing.max_count),
            *(int(timing.leading), int(timing.bypass), int(timing.alone)),
            int(entry.is_resolved),
            replicated=True,
        )
        if isinstance(stored, bytes):
            return Redirect(stored.decode())
        return Receipt(bool(stored[0]), stored[1] / 1000) if stored else None

    async def look_up(self, name: str, key: str = "") -> NameRecord:
        # A key that is found gets its message acknowledged as a repeat.
        step = self._step("look_up", name, key, milliseconds(REMEMBER_IDS), replicated=bool(key))
        session, names, age, has_key, is_busy = await step
        sorted_names = tuple(sorted(map(bytes.decode, names)))
        linked = session.decode() if session else None
        seconds = -1 if age is None else age / 1000
        return NameRecord(linked, sorted_names, seconds, bool(has_key), bool(is_busy))

    async def link(self, name: str, session: str, names: Sequence[str], replacing: str = "") -> str:
        step = self._step("link", name, session, replacing, *names, replicated=True)
        return bytes.decode(await step)

    async def extend(self, session: str, seconds: float | None = None) -> None:
        await self._step("extend", session, "" if seconds is None else milliseconds(seconds))

    async def flush(self, session: str) -> bool:
        return bool(await self._step("flush", session))

    async def claim(self, session: str, token: str, lease: float) -> Claim | float | None:
        answer = await self._step("claim", session, token, milliseconds(lease))
        if not isinstance(answer, list):
            return _seconds(answer)
        batch, failures, postponements, abandoned, patience, attempt, age = answer
        sealed = _sealed(session, *batch)
        return Claim(
            sealed, failures, postponements, abandoned, patience / 1000, attempt, age / 1000
        )

    async def renew(self, session: str, token: str, lease: float) -> bool:
        return bool(await self._step("renew", session, token, milliseconds(lease)))

    async def take_newer(self, session: str, token: str, batch: str) -> Sealed | None:
        leased = await self._step("take_newer", session, token, batch)
        return _sealed(session, *leased) if leased else None

    async def may_hand_back(self, session: str, token: str) -> bool:
        return bool(await self._step("may_hand_back", session, token))

    async def commit(self, session: str, token: str, batch: str) -> bool:
        return bool(await self._step("commit", session, token, batch, replicated=True))

    async def cancel(self, session: str) -> Sealed | None:
        dropped = await self._step("cancel", session)
        return _sealed(session, *dropped) if dropped else None

    async def settle(self, session: str, token: str, outcome: Outcome) -> tuple[bool, float | None]:
        was_held, wait = await self._step(
            "settle", session, token, outcome.kind, milliseconds(outcome.wait), outcome.note
        )
        return bool(was_held), _seconds(wait)

    async def deadlines(self, within: float, page: int = 0) -> list[Deadline]:
        """Leaves out the shards that fail, unless all do, so that the others still deliver."""

        async def of(shard: int) -> list[Deadline]:
            limit = MOST_DEADLINES // _SHARDS
            try:
                rows = await self._shard_step(
                    "deadlines", shard, milliseconds(within), page * limit, limit
                )
            except StoreUnavailableError as error:
                errors[shard] = error
                return []
            return [Deadline(session.decode(), wait / 1000) for session, wait in rows]

        errors: dict[int, StoreUnavailableError] = {}
        deadlines = await _of_all_shards(of)
        if len(errors) == _SHARDS:
            raise errors[0]
        if errors and not self._has_failing_shards:
            _log.error("some deliveries wait for the store: %s", errors[min(errors)])
        self._has_failing_shards = bool(errors)
        return deadlines

    async def newer(self, session: str) -> int:
        return int(await self._step("newer", session))

    async def waiting(self) -> list[Waiting]:
        async def of(shard: int) -> list[Waiting]:
            names = await self._router.send(shard, b"ZRANGE", self._key(shard, "deadlines"), 0, -1)
            return [
                Waiting(session, row[0], row[1] / 1000, row[2], bool(row[3]), row[4].decode())
                for session in map(bytes.decode, names)
                if (row := await self._step("waiting", session))
            ]

        return await _of_all_shards(of)

    async def parked(self) -> list[tuple[Sealed, str]]:
        async def of(shard: int) -> list[tuple[Sealed, str]]:
            names = await self._router.send(shard, b"HVALS", self._key(shard, "parked"))
            return [
                (_sealed(session, *batch), reason.decode())
                for session in map(bytes.decode, set(names))
                for batch, reason in await self._step("parked", session)
            ]

        return await _of_all_shards(of)

    async def retry(self, batch: str) -> str | None:
        for shard in range(_SHARDS):
            if name := await self._router.send(shard, b"HGET", self._key(shard, "parked"), batch):
                session = bytes.decode(name)
                return session if await self._step("retry", session, batch) else None
        return None

    async def erase(self, session: str) -> int:
        return int(await self._step("erase", session, replicated=True))

    async def backlog(self) -> Backlog:
        async def of(shard: int) -> list[Backlog]:
            return [Backlog(*await self._shard_step("backlog", shard))]

        shards = await _of_all_shards(of)
        return Backlog(sum(each.sessions for each in shards), sum(each.parked for each in shards))

    async def longest_wait(self) -> float:
        async def of(shard: int) -> list[float]:
            return [await self._shard_step("longest_wait", shard) / 1000]

        return max(await _of_all_shards(of))

    async def check(self) -> None:
        async def of(shard: int) -> list[None]:
            return [await self._shard_step("check", shard, replicated=True)]

        await _of_all_shards(of)

    async def _step(
        self, step: str, session: str, *arguments: Argument, replicated: bool = False
    ) -> Any:
        shard = zlib.crc32(session.encode()) % _SHARDS
        own = [self._key(shard, f"{name}:{session}") for name in _SESSION_KEYS]
        return await self._run(shard, own, step, session, arguments, replicated)

    async def _shard_step(
        self, step: str, shard: int, *arguments: Argument, replicated: bool = False
    ) -> Any:
        return await self._run(shard, [], step, "", arguments, replicated)

    async def _run(
        self,
        shard: int,
        own_keys: list[str],
        step: str,
        session: str,
        arguments: Sequence[Argument],
        replicated: bool,
    ) -> Any:
        keys, replicas = self._shard_keys[shard] + own_keys, self._replicas if replicated else 0
        call = (SCRIPT, len(keys), *keys, step, session, replicas, *arguments)
        return await self._router.send(shard, b"EVAL", *call, replicas=replicas)

    def _key(self, shard: int, name: str) -> str:
        return f"{self._prefix}:{{{shard}}}:{name}"


@asynccontextmanager
async def open_redis(location: str) -> AsyncIterator[Store]:
    url = parse_url(location)
    async with open_router(url) as router:
        store = _RedisStore(router, url.prefix, url.wait_replicas)
        with suppress(RedirectError):  # A slot that is migrating must not hold up the others.
            await store.backlog()  # Checks the format. Unlike `check`, it works on a full server.
        await _warn_of_settings(router, url.wait_replicas)
        yield store


async def _warn_of_settings(router: Router, wait_replicas: int) -> None:
    """Hosted servers often forbid CONFIG, so this goes by INFO, and does without if it must."""
    warnings: list[str] = []
    for shard in {router.topology.address_of(shard): shard for shard in range(_SHARDS)}.values():
        with suppress(StoreUnavailableError):
            warnings += _risks((await router.send(shard, b"INFO")).split(), wait_replicas)
    for warning in dict.fromkeys(warnings):
        _log.warning(warning)


def _risks(info: list[bytes], wait_replicas: int) -> Iterator[str]:
    if b"aof_enabled:0" in info:
        yield "Redis loses messages when it restarts: set appendonly yes"
    if b"maxmemory:0" not in info and b"maxmemory_policy:noeviction" not in info:
        yield "Redis may drop messages when full: set maxmemory-policy noeviction"
    replicas = sum(b",state=online," in line for line in info)
    if replicas < wait_replicas:
        yield f"messages are refused for now: Redis has {replicas} of {wait_replicas} replicas"
    elif replicas > wait_replicas > 0:
        yield f"a failover may promote a replica that lags: set wait_replicas={replicas}"


async def _of_all_shards(ask: Callable[[int], Awaitable[list[T]]]) -> list[T]:
    answers: list[T] = []
    errors: list[StoreUnavailableError] = []

    async def collect(shard: int) -> None:
        try:
            answers.extend(await ask(shard))
        except StoreUnavailableError as error:
            errors.append(error)

    async with anyio.create_task_group() as tasks:
        for shard in range(_SHARDS):
            tasks.start_soon(collect, shard)
    if errors:
        raise errors[0]
    return answers


def _sealed(
    session: str, batch: bytes, bodies: list[bytes], late: int, ids: bytes, committed: int
) -> Sealed:
    return Sealed(
        session,
        batch.decode(),
        tuple(bodies),
        bool(late),
        tuple(ids.decode().split()),
        bool(committed),
    )


def _seconds(wait: int | None) -> float | None:
    return None if wait is None else wait / 1000
