"""What no message tells the server: that its editor has died, or that the settings have changed."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from reactivex import Observable, empty, interval

_PERIOD = 1.0


def death_of(process_id: int | None) -> Observable[object]:
    """The input can outlive an editor whose children hold it open, so its end is not enough.

    An id that names no process from the start is from another machine or container.
    """
    if process_id is None or not _is_running(process_id):
        return empty()
    return interval(_PERIOD).filter(lambda _: not _is_running(process_id)).take(1)


def changes_to(files: Sequence[Path]) -> Observable[object]:
    def stamps(_: object = None) -> object:
        return [_stamp(file) for file in files]

    return interval(_PERIOD).map(stamps).start_with(stamps()).distinct_until_changed().skip(1)


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def _is_running(process_id: int) -> bool:
    try:
        return process_id > 0 and _probe(process_id)
    except PermissionError:
        return True
    except (OSError, OverflowError):
        return False


if sys.platform == "win32":
    import _winapi

    def _probe(process_id: int) -> bool:
        """Not `os.kill`, which on Windows takes signal 0 for Ctrl+C."""
        handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, process_id)
        try:
            return _winapi.WaitForSingleObject(handle, 0) == _winapi.WAIT_TIMEOUT
        finally:
            _winapi.CloseHandle(handle)

else:

    def _probe(process_id: int) -> bool:
        os.kill(process_id, 0)
        return True
