import math

import pytest
from reactivex.scheduler import VirtualTimeScheduler

from reactor.streams import Delayer, DelaySettings


def milliseconds(*steps, **settings):
    """The delay after some steps: strings of `a` (accept) and `r` (reject), or seconds to wait."""
    scheduler = VirtualTimeScheduler(0.0)
    delayer = Delayer(scheduler, DelaySettings(**settings))
    for step in steps:
        if isinstance(step, str):
            for action in step:
                delayer.accept() if action == "a" else delayer.reject()
        else:
            scheduler.sleep(step)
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


@pytest.mark.parametrize(
    ("name", "value"),
    [("base", -1), ("memory", math.nan), ("minimum", 9), ("reject_weight", 0), ("actions", 0)],
)
def test_a_senseless_setting_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        DelaySettings(**{name: value})
