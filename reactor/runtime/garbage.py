"""Keeps the garbage collector out of the way of requests. It is for a process of our own."""

import gc

_MORE_THAN_A_REQUEST_MAKES = 20_000
_SMALL_COLLECTIONS_TO_A_FULL_ONE = 200


def settle_in() -> None:
    """What exists by now lasts as long as the process, so no collection need look at it again."""
    gc.freeze()
    gc.set_threshold(_MORE_THAN_A_REQUEST_MAKES)
    gc.enable()


def tidy_up() -> None:
    """Call it when an answer is out, so that the garbage of many does not hold up a later one."""
    _, _, small_collections = gc.get_count()
    gc.collect(1 if small_collections < _SMALL_COLLECTIONS_TO_A_FULL_ONE else 2)
