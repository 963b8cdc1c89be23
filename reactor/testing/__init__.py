"""Test observables and async code in virtual time."""

from reactor.testing.scheduler import VirtualScheduler

__all__ = ["VirtualScheduler"]
