"""Reads a chat log as people export them: CSV or JSON lines, under the usual column names."""

import codecs
import csv
import io
import json
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path

from msgspec import Struct

from reactor.replay.chat_times import read_times

Row = tuple[int, Mapping[str, str]]
"""A line's number, and its values by our names for the columns."""

_MOST_BYTES = 200_000_000
_MOST_TITLE_LINES = 20
_MOST_NAMES_SHOWN = 12
_NAMES = {
    "session": "session sessionid conversation conversationid chatid chat threadid thread",
    "sender": "sender senderid fromid from userid user authorid author waid phone phonenumber",
    "to": "to recipient recipientid",
    "timestamp": "timestamp timestampms messagetimestamp ts datetime sentat createdat datesent "
    "sentdate seconds time date",
    "date": "date",
    "text": "text message body content",
    "id": "messageid id sid",
    "direction": "direction role fromme isfromme outgoing",
}
_ONE_ON_EACH_LINE = "put one message on each line, as `jq -c '.[]'` does for a list"
_OUTGOING = re.compile(r"out.*|sent|bot|assistant|agent|ai|true|yes|1", re.IGNORECASE)
_TIME_OF_DAY = re.compile(r"\d\d?:")


class Entry(Struct, frozen=True):
    """One message of a log."""

    time: float
    conversation: str
    sender: str
    id: str
    text: str
    is_outgoing: bool


def read_chat_log(path: Path) -> list[Entry]:
    """The messages in order of time. A `ValueError` names the line, the fault and the fix."""
    try:
        text = _read_text(path)
        rows = list(_json_rows(text) if text.lstrip()[:1] in ("{", "[") else _csv_rows(text))
        if not rows:
            raise ValueError("it holds no messages")
        times = read_times([(line, _when(row)) for line, row in rows])
        entries = [_entry(*row, time) for row, time in zip(rows, times, strict=True)]
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    if entries[0].time > entries[-1].time:  # Newest first, so ties are reversed too.
        entries.reverse()
    return sorted(entries, key=lambda entry: entry.time)


def _read_text(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(_MOST_BYTES + 1)
    if len(data) > _MOST_BYTES:
        raise ValueError(f"it is over {_MOST_BYTES // 10**6} MB; a few days of messages are enough")
    if data.startswith((b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0")):
        raise ValueError("it is a workbook or an archive; save or unpack it as CSV")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", "replace")
    else:
        text = data.decode("utf-8-sig", "backslashreplace")  # Which keeps different names apart.
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _csv_rows(text: str) -> Iterator[Row]:
    if not text.strip():
        return
    titles, delimiter = _find_header(text)
    lines = islice(io.StringIO(text), titles, None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        header = next(reader)
        columns = _columns(header)
        for cells in reader:
            line = titles + reader.line_num
            if any(cells[len(header) :]):
                raise ValueError(f"line {line} has more cells than the header; quote its text")
            if "".join(cells).strip() and cells != header:
                cells += [""] * (len(header) - len(cells))
                yield line, {name: cells[place].strip() for name, place in columns.items()}
    except csv.Error as error:
        raise ValueError(f"line {titles + reader.line_num} is not valid CSV: {error}") from None


def _find_header(text: str) -> tuple[int, str]:
    """The number of lines above the header, and its delimiter."""
    guesses = [
        (number, delimiter, next(csv.reader([line[:10_000]], delimiter=delimiter), []))
        for number, line in enumerate(text.split("\n", _MOST_TITLE_LINES)[:_MOST_TITLE_LINES])
        for delimiter in ",;\t|"
    ]
    for number, delimiter, names in guesses:
        if not _missing(_columns(names)):
            return number, delimiter
    *_, names = max(guesses, key=lambda guess: (len(_columns(guess[2])), len(guess[2]) > 1))
    raise _no_column(names)


def _json_rows(text: str) -> Iterator[Row]:
    for line, source in enumerate(text.split("\n"), 1):
        if not source.strip():
            continue
        try:
            value = json.loads(source)
        except (ValueError, RecursionError):
            value = None
        if not isinstance(value, dict):
            raise ValueError(f"line {line} is not a JSON object; {_ONE_ON_EACH_LINE}")
        fields = dict(_flattened(value))
        columns, values = _columns(list(fields)), list(fields.values())
        if _missing(columns):
            raise ValueError(f"line {line}: {_no_column(list(fields))}")
        yield line, {name: values[place] for name, place in columns.items()}


def _flattened(record: dict[str, object]) -> Iterator[tuple[str, str]]:
    """`{"chat": {"id": 5}}` counts as `chat.id`."""
    for name, value in record.items():
        if isinstance(value, dict):
            yield from ((f"{name}.{key}", str(inner)) for key, inner in value.items())
        elif value is not None:
            yield name, str(value).strip()


def _columns(header: list[str]) -> dict[str, int]:
    plain = [re.sub(r"\(.*?\)|[\W_]", "", name.lower()) for name in header]
    found = {
        ours: [plain.index(name) for name in names.split() if name in plain]
        for ours, names in _NAMES.items()
    }
    return {ours: places[0] for ours, places in found.items() if places}


def _missing(columns: Mapping[str, int]) -> list[str]:
    has = {
        "session": "session" in columns or "sender" in columns,
        "timestamp": "timestamp" in columns,
    }
    return [name for name, is_there in has.items() if not is_there]


def _no_column(header: list[str]) -> ValueError:
    missing = " or ".join(map(repr, _missing(_columns(header))))
    found = ", ".join(repr(name[:30]) for name in header[:_MOST_NAMES_SHOWN])
    return ValueError(f"no column is named {missing}; rename the right one of: {found}")


def _when(row: Mapping[str, str]) -> str:
    time = row["timestamp"]
    return f"{row['date']} {time}" if "date" in row and _TIME_OF_DAY.match(time) else time


def _entry(line: int, row: Mapping[str, str], time: float) -> Entry:
    is_outgoing = bool(_OUTGOING.fullmatch(row.get("direction", "")))
    sender = row.get("sender", "")
    conversation = row.get("session") or (row.get("to", "") if is_outgoing else sender)
    if not conversation and not is_outgoing:
        raise ValueError(f"line {line} names no session or sender")
    return Entry(time, conversation, sender, row.get("id", ""), row.get("text", ""), is_outgoing)
