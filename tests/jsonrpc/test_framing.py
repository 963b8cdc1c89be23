import json
import tracemalloc
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reactor.jsonrpc import (
    ErrorCode,
    ErrorResponse,
    Failure,
    Malformed,
    Notification,
    Parser,
    Request,
    Response,
    frame,
)

PING = Notification("ping")

texts = st.text(max_size=8) | st.sampled_from(["\ud83d", "a\udc00", "Content-Length: 2\r\n\r\n"])
ids = st.integers(-(2**31), 2**31) | texts
values = st.none() | ids | st.lists(ids, max_size=2) | st.dictionaries(texts, ids, max_size=2)
messages = st.one_of(
    st.builds(Request, ids, texts, values),
    st.builds(Notification, texts, values),
    st.builds(Response, ids, values),
    st.builds(ErrorResponse, st.none() | ids, st.builds(Failure, st.integers(-9, 9), texts)),
)
cuts = st.lists(st.integers(0, 400))


def framed(body, length=None):
    return b"Content-Length: %d\r\n\r\n%b" % (len(body) if length is None else length, body)


def parse(data, cuts=(), **options):
    parser = Parser(**options)
    bounds = pairwise([0, *sorted(cuts), None])
    return [message for start, end in bounds for message in parser.feed(data[start:end])]


@given(st.lists(messages, max_size=4), cuts)
def test_messages_survive_any_chunking(sent, cuts):
    assert parse(b"".join(map(frame, sent)), cuts) == sent


@given(st.lists(st.tuples(st.binary(max_size=30), messages), max_size=4), cuts)
def test_garbage_between_frames_is_skipped(parts, cuts):
    data = b"".join(garbage + frame(message) for garbage, message in parts)
    assert parse(data, cuts) == [message for _, message in parts]


@given(messages, st.integers(0, 200), cuts)
def test_a_wrong_length_never_costs_the_next_message(message, length, cuts):
    body = frame(message).partition(b"\r\n\r\n")[2]
    _, *rest = parse(framed(body, length) + frame(PING) * 2, cuts)
    assert rest == [PING, PING]


@pytest.mark.parametrize(
    "header",
    [
        b"content-length:17\n\n",
        b"Content-Type: application/json\r\nContent-Length: 17\r\n\r\n",
        b"Content-Length: 17\r\nContent-Type: application/json; charset=utf-8\r\n\r\n",
        b"Content-Length: many\r\n\r\n{}Content-Length: 17\r\n\r\n",
        b"Content-Length: -1\r\n\r\nContent-Length: 3\r\nContent-Length: 17\r\n\r\n",
    ],
)
def test_odd_headers_byte_by_byte(header):
    data = header + b'{"method":"ping"}'
    assert parse(data, range(len(data))) == [PING]


def test_a_long_body_arrives_in_pieces():
    message = Notification("open", "é" * 50_000)
    assert parse(frame(message) + frame(PING), range(0, 100_000, 999)) == [message, PING]


def test_an_oversized_body_is_refused_at_once_and_not_kept():
    parser = Parser(limit=100)
    [refusal] = parser.feed(framed(b"", 5_000_000))
    assert "limit of 100" in refusal.error.message
    tracemalloc.start()
    assert not any(parser.feed(b"x" * 50_000) for _ in range(100))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 500_000
    assert parser.feed(frame(PING)) == [PING]


def test_invalid_utf8_is_replaced():
    assert parse(framed(b'{"method":"m","params":"a\xffb"}')) == [Notification("m", "a\ufffdb")]


@pytest.mark.parametrize(
    ("body", "code", "request_id"),
    [
        (b"", ErrorCode.PARSE_ERROR, None),
        (b"{oops", ErrorCode.PARSE_ERROR, None),
        pytest.param(b"[" * 100_000, ErrorCode.PARSE_ERROR, None, id="deep"),
        (b"[1]", ErrorCode.INVALID_REQUEST, None),
        (b'{"id":4}', ErrorCode.INVALID_REQUEST, 4),
        (b'{"id":4,"method":7}', ErrorCode.INVALID_REQUEST, 4),
        (b'{"id":true,"method":"m"}', ErrorCode.INVALID_REQUEST, None),
        (b'{"id":4,"error":"no"}', ErrorCode.INVALID_REQUEST, None),
    ],
)
def test_what_is_not_a_message_is_reported(body, code, request_id):
    fault, after = parse(framed(body) + frame(PING))
    assert isinstance(fault, Malformed)
    assert (fault.error.code, fault.id, after) == (code, request_id, PING)


@pytest.mark.parametrize(
    ("message", "fields"),
    [
        (Request(1, "m"), {"id": 1, "method": "m"}),
        (Response(1, None), {"id": 1, "result": None}),
        (Response(1, "\ud83d"), {"id": 1, "result": "\ud83d"}),
        (ErrorResponse(None, Failure(1, "x")), {"id": None, "error": {"code": 1, "message": "x"}}),
    ],
)
def test_the_wire_format(message, fields):
    body = frame(message).partition(b"\r\n\r\n")[2]
    assert frame(message) == framed(body)
    assert json.loads(body.decode()) == {"jsonrpc": "2.0", **fields}
