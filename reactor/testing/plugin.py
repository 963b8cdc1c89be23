"""The pytest fixtures. Every run of pytest loads this, so the real imports wait until first use."""

from collections.abc import Iterator

import pytest

from reactor import testing


@pytest.fixture
def virtual_time() -> "Iterator[testing.VirtualScheduler]":
    """A VirtualScheduler at 0 seconds. Its tasks are cancelled when the test ends."""
    with testing.VirtualScheduler() as scheduler:
        yield scheduler


@pytest.fixture
def marbles(virtual_time: "testing.VirtualScheduler") -> "testing.Marbles":
    """Observables and expectations from marble diagrams, on the clock of `virtual_time`."""
    return testing.Marbles(scheduler=virtual_time)
