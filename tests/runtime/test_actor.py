import pytest

from reactor.runtime.actor import Actor, MailboxFullError


def listen(actor):
    heard = []
    actor.subscribe(heard.append, on_completed=lambda: heard.append("end"))
    return heard


def test_a_message_told_during_a_delivery_waits_its_turn():
    actor = Actor()
    actor.subscribe(lambda n: actor.tell(n + 1) if n < 3 else None)
    heard = listen(actor)
    actor.tell(1)
    assert heard == [1, 2, 3]


def test_a_subscriber_that_raises_hurts_nobody(caplog):
    actor = Actor()
    actor.subscribe(lambda _: 1 / 0, on_completed=lambda: 1 / 0)
    heard = listen(actor)
    actor.tell("a")
    actor.tell("b")
    actor.stop()
    assert heard == ["a", "b", "end"]
    assert [record.name for record in caplog.records] == ["reactor"] * 3


def test_stopping_waits_behind_earlier_messages_and_shuts_out_later_ones():
    actor = Actor()
    actor.subscribe(lambda _: (actor.tell("before"), actor.stop(), actor.tell("after")))
    heard = listen(actor)
    actor.tell("first")
    assert heard == ["first", "before", "end"]
    assert listen(actor) == ["end"]
    assert not actor.has_subscribers


def test_a_full_mailbox_refuses_the_message_and_keeps_the_rest():
    actor = Actor(capacity=2)

    def flood(_):
        actor.tell(1)
        actor.tell(2)
        with pytest.raises(MailboxFullError, match="2 messages"):
            actor.tell(3)

    actor.take(1).subscribe(flood)
    heard = listen(actor)
    actor.tell(0)
    assert heard == [0, 1, 2]


def test_an_interrupt_passes_and_leaves_the_actor_usable():
    def interrupt(message):
        if message == "a":
            raise KeyboardInterrupt

    actor = Actor()
    heard = listen(actor)
    actor.subscribe(interrupt)
    with pytest.raises(KeyboardInterrupt):
        actor.tell("a")
    actor.tell("b")
    assert heard == ["a", "b"]


def test_a_disposed_subscriber_hears_no_more():
    actor, heard = Actor(), []
    with actor.subscribe(heard.append):
        assert actor.has_subscribers
        actor.tell("a")
    actor.tell("b")
    assert (heard, actor.has_subscribers) == (["a"], False)
