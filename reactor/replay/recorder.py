"""Writes a session's inputs to a file as they happen."""

import logging
import os
from contextlib import suppress
from io import FileIO
from itertools import count
from pathlib import Path

from msgspec.structs import replace
from reactivex import Observable, abc

from reactor.nes.inputs import Input
from reactor.replay.recording import FORMAT, VERSION, End, Header, encode
from reactor.streams.clock import seconds_now

_log = logging.getLogger("reactor")


class Recorder:
    """Nothing is buffered, so a killed process leaves a usable file. A failed write ends only it.

    Attributes:
        path: The one asked for or, since editors restart their servers with the same command, the
            first of `name.2.jsonl`, `name.3.jsonl` and so on that is free.
    """

    def __init__(self, path: Path) -> None:
        self.path, self._file = _create(path)
        self._write(Header(FORMAT, VERSION))

    def follow(self, inputs: Observable[Input], scheduler: abc.SchedulerBase) -> None:
        """Record until `inputs` completes."""
        start = seconds_now(scheduler)

        def since_start(time: float) -> float:
            return round(time - start, 6)

        def finish() -> None:
            self._write(End(since_start(seconds_now(scheduler))))
            self._close()

        inputs.map(lambda done: replace(done, time=since_start(done.time))).subscribe(
            self._write, on_completed=finish
        )

    def _write(self, entry: Header | Input | End) -> None:
        if self._file.closed:
            return
        data = encode(entry)
        try:
            while data:
                data = data[self._file.write(data) :]
        except OSError as error:
            _log.warning("stopped recording to %s: %s", self.path, error.strerror)
            self._close()

    def _close(self) -> None:
        with suppress(OSError):
            self._file.close()


def _create(wanted: Path) -> tuple[Path, FileIO]:
    path, numbers = wanted, count(2)
    while True:
        try:
            return path, FileIO(path, "x", opener=lambda name, flags: os.open(name, flags, 0o600))
        except FileExistsError:
            path = wanted.with_stem(f"{wanted.stem}.{next(numbers)}")
