"""A real primary with a replica, and Sentinel."""

import signal
from contextlib import contextmanager

import anyio
import pytest
from support.redis import RedisServer, Sentinel, free_port, require_redis
from support.traffic import insist, open_traffic

from reactor.chat import Message, StoreUnavailableError, Window, open_inbox
from reactor.chat.stores import open_store

pytestmark = pytest.mark.anyio


def say(id_, session="521", **more):
    return Message(session=session, id=id_, text=id_, **more)


@pytest.fixture
def anyio_backend():
    return "asyncio"


@contextmanager
def open_pair(folder):
    require_redis()
    with RedisServer(folder / "primary", password="p@ss") as primary:
        follow = ("--replicaof", "127.0.0.1", primary.port, "--masterauth", "p@ss")
        with RedisServer(folder / "replica", *follow, password="p@ss") as replica:
            primary.wait_for_replicas(1)
            yield primary, replica


@pytest.fixture
def pair(tmp_path):
    with open_pair(tmp_path) as pair:
        yield pair


def url_of(server, query="wait_replicas=1"):
    return f"redis://:p%40ss@127.0.0.1:{server.port}?{query}"


@pytest.fixture
def sentinel(pair, tmp_path):
    login = "sentinel auth-pass chat p@ss"
    with Sentinel(tmp_path / "sentinel", pair[0].port, login, password="guard") as sentinel:
        hosts = f"127.0.0.1:{free_port()},127.0.0.1:{sentinel.port}"  # The first is down.
        sentinel.url = f"redis+sentinel://:p%40ss@{hosts}/chat/3?sentinel_password=guard"
        yield sentinel


@pytest.mark.parametrize("anyio_backend", ["trio"])
async def test_killing_the_primary_loses_nothing_acknowledged(pair, sentinel, tmp_path):
    primary, replica = pair
    sentinel.wait_to_know(replicas=1)
    chained = ("--replicaof", "127.0.0.1", replica.port, "--masterauth", "p@ss")
    with RedisServer(tmp_path / "spare", *chained):  # It confirms writes after the failover.
        async with open_traffic(f"{sentinel.url}&wait_replicas=1") as traffic:
            primary.kill()
    assert (traffic.lost(), traffic.changed) == (0, [])
    assert traffic.first_arrivals() == traffic.acknowledged
    assert "db3:" in replica.call("INFO", "keyspace")


async def test_a_primary_that_is_replaced_while_alive_is_left(pair, sentinel):
    primary, replica = pair
    sentinel.wait_to_know(replicas=1)
    async with open_inbox(sentinel.url) as inbox:
        sentinel.call("SENTINEL", "FAILOVER", "chat")
        while "role:master" not in replica.call("INFO", "replication"):
            await anyio.sleep(0.02)
        number = 0
        while not replica.call("-n", 3, "KEYS", "*:seen:*"):
            await insist(inbox, say(str(number := number + 1)))
            await anyio.sleep(0.02)
        assert "role:master" in primary.call("INFO", "replication")  # So it refused nothing.

    for right, wrong, cause in [
        ("/chat", "/shop", "does not monitor 'shop'"),
        ("=guard", "=hunter2", "no sentinel named the primary.*password"),
        ("p%40ss", "hunter2", "password"),
    ]:
        with pytest.raises(StoreUnavailableError, match=cause) as caught:
            await open_inbox(sentinel.url.replace(right, wrong)).__aenter__()
        assert "hunter2" not in str(caught.value)


async def test_nothing_is_acknowledged_without_the_replica_but_deliveries_go_on(pair, monkeypatch):
    monkeypatch.setattr("reactor.chat.stores.redis_connection._WAIT_MILLISECONDS", 100)
    (primary, replica), texts = pair, []

    async def keep(batch):
        texts.append(batch.text)
        other.stop()

    async with (
        open_inbox(url_of(primary), window=Window(0)) as first,
        open_inbox(url_of(primary)) as other,
        open_store(url_of(primary), anyio.current_time) as store,
    ):
        await insist(first, say("a", "744", alias="744@lid"))
        claim = await store.claim("744", "token", 60)
        replica.process.send_signal(signal.SIGSTOP)
        for attempt in (
            lambda: first.put(say("a")),
            lambda: other.put(say("a")),  # A repeat, on a connection that has written nothing.
            lambda: first.put(say("b", "744")),
            lambda: other.put(say("b", "744", alias="744@lid")),
            lambda: store.link("908", "521", []),
            lambda: store.commit("744", "token", claim.batch.id),
            other.check,
        ):
            with pytest.raises(StoreUnavailableError, match="only 0 of 1 replicas"):
                await attempt()
        await other.serve(keep)
        assert texts == ["a"]
        replica.process.send_signal(signal.SIGCONT)
        await insist(first, say("a"))
        assert other.statistics().duplicates + 1 == first.statistics().duplicates


async def test_a_repeat_waits_on_a_connection_of_its_own(pair):
    primary, replica = pair
    async with open_inbox(url_of(primary, "")) as hasty, open_inbox(url_of(primary)) as careful:
        replica.process.send_signal(signal.SIGSTOP)
        assert await hasty.put(say("a"))
        with pytest.raises(StoreUnavailableError, match="only 0 of 1 replicas"):
            await careful.put(say("a"))


async def test_many_writes_share_a_wait(pair):
    primary, _ = pair
    async with open_inbox(url_of(primary)) as inbox, anyio.create_task_group() as senders:
        for session in range(200):
            senders.start_soon(inbox.put, say("a", session))
    calls = primary.call("INFO", "commandstats").partition("cmdstat_wait:calls=")[2]
    assert 1 <= int(calls.partition(",")[0]) <= 50


async def test_a_delivered_batch_that_a_failover_reopens_does_not_grow_under_its_id(pair):
    primary, replica = pair
    async with open_inbox(url_of(primary), window=Window(0)) as inbox:
        await inbox.put(say("a"))
    replica.call("REPLICAOF", "NO", "ONE")
    async with open_store(url_of(primary), anyio.current_time) as store:
        delivered = (await store.claim("521", "token", 60)).batch
    primary.call("CONFIG", "SET", "masterauth", "p@ss")
    primary.call("REPLICAOF", "127.0.0.1", replica.port)
    replica.wait_for_replicas(1)
    async with open_inbox(url_of(replica), window=Window(0)) as inbox:
        await insist(inbox, say("b"))
    async with open_store(url_of(replica), anyio.current_time) as store:
        grown = (await store.claim("521", "token", 60)).batch
    assert len(grown.bodies) == 2
    assert grown.id != delivered.id


async def test_a_count_that_does_not_fit_the_replicas_is_named(pair, tmp_path, caplog):
    primary, _ = pair
    follow = ("--replicaof", "127.0.0.1", primary.port, "--masterauth", "p@ss")
    with RedisServer(tmp_path / "second", *follow):
        primary.wait_for_replicas(2)
        for count, advice in [(0, []), (1, ["set wait_replicas=2"]), (2, []), (3, ["has 2 of 3"])]:
            caplog.clear()
            async with open_inbox(url_of(primary, f"wait_replicas={count}")):
                assert len(caplog.messages) == len(advice)
                assert all(words in caplog.text for words in advice)
