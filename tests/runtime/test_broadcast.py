import pytest

from reactor.runtime.broadcast import Broadcast, QueueFullError


def listen(broadcast):
    heard = []
    broadcast.subscribe(heard.append, on_completed=lambda: heard.append("end"))
    return heard


def test_a_message_told_during_a_delivery_waits_its_turn():
    broadcast = Broadcast()
    broadcast.subscribe(lambda n: broadcast.tell(n + 1) if n < 3 else None)
    heard = listen(broadcast)
    broadcast.tell(1)
    assert heard == [1, 2, 3]


def test_a_subscriber_that_raises_hurts_nobody(caplog):
    broadcast = Broadcast()
    broadcast.subscribe(lambda _: 1 / 0, on_completed=lambda: 1 / 0)
    heard = listen(broadcast)
    broadcast.tell("a")
    broadcast.tell("b")
    broadcast.stop()
    assert heard == ["a", "b", "end"]
    assert [record.name for record in caplog.records] == ["reactor"] * 3


def test_stopping_waits_behind_earlier_messages_and_shuts_out_later_ones():
    broadcast = Broadcast()
    broadcast.subscribe(
        lambda _: (broadcast.tell("before"), broadcast.stop(), broadcast.tell("after"))
    )
    heard = listen(broadcast)
    broadcast.tell("first")
    assert heard == ["first", "before", "end"]
    assert listen(broadcast) == ["end"]
    assert not broadcast.has_subscribers


def test_a_full_mailbox_refuses_the_message_and_keeps_the_rest():
    broadcast = Broadcast(capacity=2)

    def flood(_):
        broadcast.tell(1)
        broadcast.tell(2)
        with pytest.raises(QueueFullError, match="2 messages"):
            broadcast.tell(3)

    broadcast.take(1).subscribe(flood)
    heard = listen(broadcast)
    broadcast.tell(0)
    assert heard == [0, 1, 2]


def test_an_interrupt_passes_and_leaves_the_broadcast_usable():
    def interrupt(message):
        if message == "a":
            raise KeyboardInterrupt

    broadcast = Broadcast()
    heard = listen(broadcast)
    broadcast.subscribe(interrupt)
    with pytest.raises(KeyboardInterrupt):
        broadcast.tell("a")
    broadcast.tell("b")
    assert heard == ["a", "b"]


def test_a_disposed_subscriber_hears_no_more():
    broadcast, heard = Broadcast(), []
    with broadcast.subscribe(heard.append):
        assert broadcast.has_subscribers
        broadcast.tell("a")
    broadcast.tell("b")
    assert (heard, broadcast.has_subscribers) == (["a"], False)
