import math

import pytest

from reactor.streams import Delayer, DelayMetrics, DelaySettings
from reactor.streams.policies import Backoff, BaseBy, Habit, PerKey
from reactor.testing import VirtualScheduler


def milliseconds(*steps, **settings):
    """The delay after some steps: strings of `a` (accept) and `r` (reject), or seconds to wait."""
    scheduler = VirtualScheduler()
    delayer = Delayer(scheduler, settings=DelaySettings(**settings))
    for step in steps:
        if isinstance(step, str):
            for action in step:
                delayer.accept() if action == "a" else delayer.reject()
        else:
            scheduler.advance(step)
    return round(delayer() * 1000, 1)


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([], 500),
        (["a"], 400),
        (["aa"], 320),
        (["aaa"], 256),
        (["r"], 750),
        (["rr"], 1125),
        (["rrr"], 1687.5),
        (["r" * 10], 3000),
        (["ar"], 600),
        (["r", 5, "r", 5, "r", 5], 1659.8),
        (["rrr", 300], 1106.8),
        (["rrr", 600], 500),
        ([424.1, "rrr", 600], 500),
        (["r" * 10, "a" * 10], 53.7),
    ],
)
def test_the_delay_follows_recent_actions(steps, expected):
    assert milliseconds(*steps) == expected


def test_settings_change_the_formula():
    assert milliseconds("aa", accept_weight=0.1) == 50
    assert milliseconds("rr", actions=1, base=1.0) == 1500
    assert milliseconds("r", 60, memory=60) == 500
    assert milliseconds("rrr", backoff=False) == 500
    assert milliseconds("rrr", backoff=False, base=0) == 0


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("base", -1),
        ("memory", math.nan),
        ("minimum", 9),
        ("reject_weight", 0),
        ("actions", 0),
        ("base", 9),
        ("docs_base", -1),
    ],
)
def test_a_senseless_setting_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        DelaySettings(**{name: value})


def test_a_session_counts_down_from_when_its_request_began(virtual_time):
    delayer = Delayer(virtual_time)
    session = delayer.session(spent=0.125)
    delayer.reject()
    assert (session.debounce_time, session.artificial_delay) == (0.375, 0.375)
    session.extra = 1
    virtual_time.advance(0.25)
    assert (session.extra, session.debounce_time, session.artificial_delay) == (1, 1.125, 0.125)
    virtual_time.advance(2)
    assert (session.debounce_time, session.artificial_delay) == (0, 0)
    assert delayer.metrics.delays == 1


def test_senseless_times_of_sessions_and_policies_are_named(virtual_time):
    class Broken(Habit):
        def adjust(self, seconds):
            return math.nan

    with pytest.raises(ValueError, match="extra"):
        Delayer(virtual_time).session().extra = math.nan
    with pytest.raises(ValueError, match="spent"):
        Delayer(virtual_time).session(spent=-1)
    with pytest.raises(ValueError, match=r"bases\['docs'\]"):
        BaseBy(str, {"docs": -1})
    with pytest.raises(ValueError, match="policies"):
        Delayer(virtual_time, policies=[Broken()])()


def test_metrics(virtual_time):
    delayer = Delayer(
        virtual_time, settings=DelaySettings(accept_weight=0.5, reject_weight=2, maximum=1)
    )
    assert delayer.metrics == DelayMetrics()
    delays = []
    for action in (delayer.accept, *[delayer.reject] * 3):
        action()
        delays.append(delayer())
    assert delays == [0.25, 0.5, 1, 1]
    assert delayer.metrics == DelayMetrics(
        delays=4,
        mean=0.6875,
        least=0.25,
        greatest=1,
        accepts=1,
        rejects=3,
        acceptance_rate=0.25,
        rises=2,
        falls=1,
        reject_run=3,
    )
    delayer.accept()
    assert (delayer.metrics.accept_run, delayer.metrics.reject_run) == (1, 0)


def test_policies_compose(virtual_time):
    place = ["slow"]
    delayer = Delayer(
        virtual_time,
        policies=[
            BaseBy(lambda: place[0], {"slow": 1.5}),
            PerKey(lambda: place[0], lambda: Backoff(virtual_time)),
        ],
    )
    delayer.reject()
    assert delayer() == 2.25
    delayer.reject()
    assert delayer() == 3
    place[0] = "elsewhere"
    assert delayer() == 0.5


def test_a_habit_outlasts_the_memory_and_stays_within_the_weights(virtual_time):
    delayer = Delayer(virtual_time, policies=[Habit()])
    delayer.reject()
    virtual_time.advance(86_400)
    assert delayer() == pytest.approx(0.525)
    for _ in range(500):
        delayer.accept()
    assert delayer() == pytest.approx(0.4)
