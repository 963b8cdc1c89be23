"""The moves of a bot behind the forward URL, and of a Python handler."""

from contextlib import asynccontextmanager

import anyio
import httpx
import pytest
from support.webhooks import telegram

from reactor.chat import Failed, Finished, Message, Parked, Released
from reactor.http import Service

pytestmark = pytest.mark.anyio


@asynccontextmanager
async def running(**arguments):
    service = Service(store=":memory:", window=0, providers=[], environment={}, **arguments)
    async with service.lifespan():
        yield service


async def say(service, text):
    await service.inbox.put(Message(session="521", id=text, text=text))


def first(service, kind):
    """Subscribes now, and returns a function that waits for the first event of a kind."""
    events, arrived = [], anyio.Event()
    of_kind = service.inbox.events.filter(lambda event: isinstance(event, kind))
    of_kind.take(1).subscribe(events.append, on_completed=arrived.set)

    async def wait():
        await arrived.wait()
        return events[0]

    return wait


async def next_post(bot):
    return await anyio.to_thread.run_sync(bot.next_post)


async def test_a_batch_that_is_handed_back_comes_again_with_what_is_newer(bot):
    bot.moves = ["hand-back"]
    bot.may_answer.clear()
    async with running(forward=bot.url) as service:
        released = first(service, Released)
        await say(service, "a flan")
        before = await next_post(bot)
        await say(service, "no, a pie")
        bot.may_answer.set()
        await released()
        after = await next_post(bot)
    assert (after.json["text"], after.json["supersedes"]) == (
        "a flan no, a pie",
        [before.json["id"]],
    )
    assert "reactor-hand-back" not in after.headers


async def test_a_refused_hand_back_is_posted_again_at_once(bot):
    bot.moves = ["Hand-Back"]
    async with running(forward=bot.url) as service:
        ended = first(service, Finished | Failed)
        await say(service, "Hola")
        assert isinstance(await ended(), Finished)
    before, after = bot.next_post(), bot.next_post()
    assert after.body == before.body
    assert after.headers == before.headers | {"reactor-hand-back": "refused"}
    assert after.headers["reactor-attempt"] == "1"


@pytest.mark.parametrize(
    ("status", "moves", "attempts", "posts", "reason"),
    [
        (200, ["give-up"], 10, 1, "gave up"),
        (503, ["give-up"], 10, 1, "gave up"),
        (200, ["hand-back", "give-up"], 10, 2, "gave up"),
        (200, ["hand-back"] * 3, 1, 2, "refused"),
        (200, ["hunter2"], 1, 1, "neither"),
        (500, [], 1, 1, "500"),
    ],
)
async def test_a_batch_that_gets_no_reply_is_parked(
    bot, caplog, status, moves, attempts, posts, reason
):
    bot.status, bot.moves = status, list(moves)
    async with running(forward=bot.url, attempts=attempts) as service:
        ended = first(service, Finished | Parked)
        await say(service, "Hola")
        assert reason in (await ended()).reason
        assert len(await service.inbox.parked()) == 1
    assert bot.posts.qsize() == posts
    assert "parked" in caplog.text
    assert "hunter2" not in caplog.text and "Hola" not in caplog.text


async def test_a_handler_has_its_turn_and_parking_is_announced_while_the_host_stops(bot):
    started, stopping = anyio.Event(), anyio.Event()

    async def handler(batch):
        started.set()
        await stopping.wait()
        service.inbox.turn(batch).give_up("no stock")

    async with running(handler=handler, notify_parked=bot.url) as service:
        await say(service, "Hola")
        await started.wait()
        stopping.set()
    news = bot.next_post().json
    assert (news["session"], news["batch"]["text"], news["reason"]) == ("521", "Hola", "no stock")
    with pytest.raises(RuntimeError, match="lifespan"):
        _ = service.inbox


async def test_the_cancel_route_ends_a_running_reply_and_the_session_goes_on(bot):
    bot.may_answer.clear()
    async with (
        running(forward=bot.url) as service,
        httpx.AsyncClient(transport=httpx.ASGITransport(service), base_url="http://r") as client,
    ):

        async def cancel(**headers):
            return await client.post("/v1/chat/cancel", json={"session": 521}, headers=headers)

        assert (await cancel()).json() == {"cancelled": False}
        await say(service, "a flan")
        await next_post(bot)
        assert (await cancel(origin="http://page")).status_code == 403
        assert (await cancel()).json() == {"cancelled": True}
        await say(service, "a pie")
        assert (await next_post(bot)).json["text"] == "a pie"
        bot.may_answer.set()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"forward": "http://127.0.0.1:1/", "handler": print}, "not both"),
        ({"handler": "bot"}, "handler must be"),
        ({"handler": print, "attempts": 0}, "attempts must be"),
        ({"handler": print, "tenants": 3}, "tenants must be"),
        ({"handler": print, "notify_parked": "bot:80"}, "the URL for parking"),
        ({"notify_parked": "http://127.0.0.1:1/"}, "needs a forward URL"),
    ],
)
def test_a_wrong_argument_is_refused_before_the_host_starts(arguments, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        Service(environment={}, **arguments)


def test_the_flags_of_a_conversation(bot, start_worker):
    worker = start_worker(
        *("--forward", bot.url, "--notify-parked", f"{bot.url}/parked", "--store", ":memory:"),
        *("--window", 3600, "--alone", "/", "--separator", "\n", "--typing", 5),
        *("--attempts", 2, "--tenant-concurrency", 1),
        REACTOR_TELEGRAM_SECRET="secret",
    )

    def send(update):
        headers = {"x-telegram-bot-api-secret-token": "secret"}
        worker.client.post("/v1/chat/webhooks/telegram", json=update, headers=headers)

    for id_, text in enumerate(["Hola", "a flan", "/menu", "this"]):
        send(telegram(message_id=id_, text=text))
    send({"update_id": 1, "callback_query": {"id": "q", "from": {"id": 42}, "data": "yes"}})
    texts = [bot.next_post().json["text"] for _ in range(4)]
    assert texts == ["Hola\na flan", "/menu", "this", "[button] yes"]

    bot.may_answer.clear()
    for session in ("shop:1", "shop:2", "bank:1"):
        worker.put(session=session, id=1, text="/start")
    assert {bot.next_post().json["session"] for _ in range(2)} == {"shop:1", "bank:1"}
    bot.status = 500
    bot.may_answer.set()
    once, twice, news = (bot.next_post() for _ in range(3))
    assert [post.headers["reactor-attempt"] for post in (once, twice)] == ["1", "2"]
    assert once.body == twice.body
    assert (news.path, news.json["batch"]) == ("/parked", once.json)


def test_plain_flags_send_presses_and_queries_at_once(start_worker, bot):
    worker = start_worker(
        *("--forward", bot.url, "--store", ":memory:", "--window", 3600),
        *("--buttons-alone", "--pass-queries"),
        REACTOR_TELEGRAM_SECRET="secret",
    )
    updates = [
        telegram(text="/menu"),
        telegram(message_id=8, text="please"),
        telegram("callback_query", id="1", data="yes"),
        telegram("inline_query", id="2", query="flan"),
    ]
    for update in updates:
        headers = {"x-telegram-bot-api-secret-token": "secret"}
        worker.client.post("/v1/chat/webhooks/telegram", json=update, headers=headers)
    texts = {bot.next_post().json["text"] for _ in range(3)}
    assert texts == {"/menu please", "[button] yes", "[inline_query] flan"}
