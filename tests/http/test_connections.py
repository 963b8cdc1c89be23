"""What strangers and odd clients do to the port of a real `reactor serve`."""

import socket
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection

import pytest
from support import service

HOLA = {"session": "521", "id": "a", "text": "Hola"}


@pytest.fixture
def flags(bot):
    return "--store", ":memory:", "--forward", bot.url, "--window", 0


def connect(worker):
    return socket.create_connection(("127.0.0.1", worker.client.base_url.port), service.PATIENCE)


@pytest.mark.parametrize(
    "start",
    [b"", b"POST /v1/chat/mess", b"POST /v1/chat/messages HTTP/1.1\r\ncontent-length: 9\r\n\r\n{"],
    ids=["silent", "half a head", "half a body"],
)
def test_more_idle_connections_than_descriptors_keep_nobody_out(
    bot, start_worker, flags, start, monkeypatch
):
    limited = ["sh", "-c", 'ulimit -n 128 && exec "$@"', "sh", *service.REACTOR]
    monkeypatch.setattr(service, "REACTOR", limited)
    worker = start_worker(*flags)
    with ExitStack() as held:
        for number in range(300):
            with suppress(ConnectionError):
                held.enter_context(connect(worker)).sendall(start)
            if number % 30 == 29:  # A larger burst may be turned away before it is looked at.
                with closing(HTTPConnection(worker.url.removeprefix("http://"))) as probe:
                    probe.request("GET", "/healthz")
                    assert probe.getresponse().status == 200
        assert worker.put(**HOLA).is_success
        assert bot.next_post().json["text"] == "Hola"


def test_endless_headers_are_cut_off(start_worker, flags):
    with connect(start_worker(*flags)) as sender, pytest.raises(ConnectionError):
        sender.sendall(b"GET / HTTP/1.1\r\nx: ")
        for _ in range(1000):
            sender.sendall(b"y" * 2**16)


def test_a_request_that_offers_http_2_keeps_its_body(bot, start_worker, flags):
    worker = start_worker(*flags)
    offer = {
        "connection": "Upgrade, HTTP2-Settings",
        "upgrade": "h2c",
        "http2-settings": "AAEAAEAA",
    }
    for text in "ab":
        message = HOLA | {"id": text, "text": text}
        answer = worker.client.post("/v1/chat/messages", json=message, headers=offer)
        assert answer.json() == {"duplicate": False}
        assert bot.next_post().json["text"] == text


def test_it_starts_and_stops_on_a_loop_with_no_signal_handlers(start_worker, flags, monkeypatch):
    as_on_windows = (
        "import asyncio, uvloop, reactor.cli;"
        "loop = asyncio.SelectorEventLoop; uvloop.new_event_loop = loop;"
        "loop.add_signal_handler = asyncio.AbstractEventLoop.add_signal_handler;"
        "reactor.cli.main()"
    )
    monkeypatch.setattr(service, "REACTOR", [service.REACTOR[0], "-c", as_on_windows])
    worker = start_worker(*flags)
    assert worker.put(**HOLA).is_success
    worker.process.terminate()
    assert worker.process.wait() == 0
