import os
import subprocess
import sys

import pytest

from reactor.lsp.watching import death_of
from reactor.testing import VirtualScheduler


def deaths_within_a_minute(process_id):
    clock, deaths = VirtualScheduler(), []
    death_of(process_id).subscribe(deaths.append, scheduler=clock)
    clock.advance(60)
    return deaths


@pytest.mark.parametrize("process_id", [None, 0, -1, 2**70])
def test_an_id_that_names_no_process_ends_nothing(process_id):
    assert deaths_within_a_minute(process_id) == []


def test_a_living_editor_ends_nothing():
    assert deaths_within_a_minute(os.getpid()) == []


def test_an_editor_in_another_container_ends_nothing():
    with subprocess.Popen([sys.executable, "-c", ""]) as out_of_sight:
        pass
    assert deaths_within_a_minute(out_of_sight.pid) == []
