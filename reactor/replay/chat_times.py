"""Reads a log's column of times. Only the gaps matter, so a time with no zone counts as UTC."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

_YEAR_5138 = 1e11
_NUMBER = re.compile(r"\d{1,19}([.,]\d+)?")
_SPREADSHEET_DAY = re.compile(r"[45]\d{4}[.,]\d{5,}")
_COMPACT = re.compile(r"20\d{12}")
_HAS_SECONDS = re.compile(r"(?<![\d:+-])\d\d?:\d\d:\d\d|T\d{6}")
_TWELVE_HOURS = re.compile(r"\b(\d\d?)(:\d\d:\d\d(?:[.,]\d+)?)\s*([AP])\.?\s*M\b\.?")
_ZONE_NAMES = re.compile(
    r"(UTC|GMT)(?=[+-]\d\d:?\d\d|$)|[(\[][A-Z][^(\[]*[)\]]$|(?<=[+-]\d{4} )[A-Z]+$"
)
_LOCAL = re.compile(r"(\d{1,4})[./-](\d\d?)[./-](\d{1,4}),?\s+(?i:at )?(\d\d?)(:.*)")


def read_times(cells: Sequence[tuple[int, str]]) -> list[float]:
    """Unix seconds for each (line, text). The whole column decides whether days precede months."""
    _refuse_spreadsheet_days(cells)
    orders = (True, False) if any(_LOCAL.fullmatch(text) for _, text in cells) else (True,)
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


def _refuse_spreadsheet_days(cells: Sequence[tuple[int, str]]) -> None:
    """Read as seconds, a whole day of them would pass for one burst."""
    days = [(line, text) for line, text in cells if _SPREADSHEET_DAY.fullmatch(text)]
    if 2 * len(days) > len(cells):
        line, text = days[0]
        raise ValueError(
            f"line {line}: {text[:40]!r} looks like a spreadsheet's count of days; "
            "format the column as yyyy-mm-dd hh:mm:ss"
        )


def _read(line: int, text: str, day_first: bool) -> float:
    if _COMPACT.fullmatch(text):
        text = f"{text[:8]}T{text[8:]}"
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
    text = _TWELVE_HOURS.sub(_in_24_hours, text).replace(" AT ", " ")
    text = _ZONE_NAMES.sub("", text).strip()
    if local := _LOCAL.fullmatch(text):
        a, b, c, hour = map(int, local.groups()[:4])
        year, month, day = (a, b, c) if a > 31 else (c, b, a) if day_first else (c, a, b)
        text = f"{year + 2000 * (year < 100)}-{month:02}-{day:02} {hour:02}{local[5]}"
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = parsedate_to_datetime(text)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _in_24_hours(clock: re.Match[str]) -> str:
    return f"{int(clock[1]) % 12 + 12 * (clock[3] == 'P'):02}{clock[2]}"
