"""Signs of life on a large tree: drawn and wiped on a terminal, one line in a log."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from reactor.cli.output import say

_LARGE_TREE = 200


def reading(paths: Sequence[str]) -> Iterable[str]:
    if len(paths) < _LARGE_TREE or not sys.stderr.isatty():
        return paths
    from rich.console import Console
    from rich.progress import track

    return track(paths, "Reading", console=Console(stderr=True), transient=True)


@contextmanager
def looking_through(files: int) -> Iterator[None]:
    message = f"Looking through {files:,} files..."
    if files < _LARGE_TREE:
        yield
    elif sys.stderr.isatty():
        from rich.console import Console

        with Console(stderr=True).status(message):
            yield
    else:
        say(message)
        yield
