"""Reads a log's column of times. Only the gaps matter, so a time with no zone counts as UTC."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

_YEAR_5138 = 1e11
_NUMBER = re.compile(r"\d{1,19}([.,]\d+)?")
_HAS_SECONDS = re.compile(r"(?<![\d:+-])\d\d?:\d\d:\d\d|T\d{6}")
_LOCAL = re.compile(
    r"(\d{1,4})[./-](\d\d?)[./-](\d{1,4}),?\s+(\d\d?):(\d\d):(\d\d(?:\.\d+)?)\s*([AP]M)?"
)


def read_times(cells: Sequence[tuple[int, str]]) -> list[float]:
    """Unix seconds for each (line, text). The whole column decides whether days precede months."""
    orders = (True, False) if any(_LOCAL.fullmatch(text.upper()) for _, text in cells) else (True,)
    readings, errors = [], []
    for day_first in orders:
        try:
            readings.append([_read(line, text, day_first) for line, text in cells])
        except ValueError as error:
            errors.append(error)
    if not readings:
        raise errors[0]
    first, last = readings[0], readings[-1]
    for (line, text), one, other in zip(cells, first, last, strict=True):
        if abs((one - first[0]) - (other - last[0])) > 1:
            raise ValueError(
                f"line {line}: {text!r} may begin with the day or the month; write YYYY-MM-DD"
            )
    return first


def _read(line: int, text: str, day_first: bool) -> float:
    if _NUMBER.fullmatch(text):
        seconds = float(text.replace(",", "."))
        while seconds >= _YEAR_5138:
            seconds /= 1000
        return seconds
    try:
        if _HAS_SECONDS.search(text):
            return _read_date(text.upper(), day_first)
    except (ValueError, OverflowError):
        pass
    raise ValueError(
        f"line {line}: {text[:40]!r} is not a time to the second; "
        "write it as 2026-03-02T14:05:09Z, or in Unix seconds or milliseconds"
    )


def _read_date(text: str, day_first: bool) -> float:
    if local := _LOCAL.fullmatch(text):
        a, b, c, hour, minute = map(int, local.groups()[:5])
        year, month, day = (a, b, c) if a > 31 else (c, b, a) if day_first else (c, a, b)
        if local[7]:
            hour = hour % 12 + 12 * (local[7] == "PM")
        year += 2000 * (year < 100)
        return datetime(year, month, day, hour, minute, tzinfo=UTC).timestamp() + float(local[6])
    try:
        moment = datetime.fromisoformat(text.removesuffix(" UTC"))
    except ValueError:
        if text.endswith(("AM", "PM")):  # The mail parser would take it for a zone.
            raise
        moment = parsedate_to_datetime(text)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
