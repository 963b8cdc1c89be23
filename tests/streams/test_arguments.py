from datetime import timedelta

import pytest

from reactor.streams import Delayer, DelaySettings, buffer_until_quiet, recent


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: buffer_until_quiet(timedelta(seconds=1)), "quiet must be a number of seconds"),
        (lambda: buffer_until_quiet(1, max_count=2.5), "max_count must be a whole number"),
        (lambda: recent("2"), "size must be a whole number"),
        (lambda: DelaySettings(actions=2.5), "actions must be a whole number"),
        (lambda: Delayer(DelaySettings()), "needs a scheduler"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_named_at_once(mistake, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        mistake()
