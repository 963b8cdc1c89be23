from datetime import datetime

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reactor.chat import BadMessageError, Message, Part
from reactor.chat.batch import merge_messages


def message(id_="1", text="", **fields):
    return Message(**{"session": "s", "id": id_, "text": text, **fields})


@pytest.mark.parametrize(
    ("field", "given_", "kept"),
    [
        ("id", 7, "7"),
        ("session", -(10**20), "-100000000000000000000"),
        ("id", "\ud800", "\\ud800"),
        ("text", "a\0\ud800\ud83c\udf70", "a\0\ufffd🍰"),
        ("timestamp", 1_700_000_000_500, 1_700_000_000.5),
        ("timestamp", datetime.fromisoformat("2023-11-14T16:13:20.5-06:00"), 1_700_000_000.5),
        ("timestamp", 9_000_000_000, 9_000_000_000),
        ("metadata", {"\udc00": (float("nan"), 2**70)}, {"\ufffd": [None, 2**70]}),
    ],
    ids=ascii,
)
def test_odd_fields_are_kept_and_survive_json(field, given_, kept):
    odd = message(**{field: given_})
    assert getattr(odd, field) == kept
    assert msgspec.json.decode(msgspec.json.encode(odd), type=Message) == odd


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *[("session", ""), ("session", "x" * 513), ("id", None), ("id", True), ("text", None)],
        *[("timestamp", "noon"), ("timestamp", float("nan")), ("timestamp", 10**400)],
        *[("kind", "typing"), ("parts", ["image"]), ("metadata", {"at": object()})],
    ],
)
def test_a_bad_field_is_named(field, value):
    with pytest.raises(BadMessageError, match=f"^{field} must"):
        message(**{field: value})


def test_parts_show_as_markers_and_captions_and_an_edit_keeps_them():
    photo = message("2", parts=(Part("image", "this one", {"album": "9"}),))
    voice = message("3", parts=(Part("voice"),))
    edit = message("2", "please", kind="edit")
    text, messages = merge_messages([message("1", "Hola"), photo, message("4"), voice, edit])
    assert text == "Hola [image] this one please [voice]"
    assert (messages[1].kind, messages[1].parts) == ("message", photo.parts)


def test_the_latest_edit_wins_however_they_arrive_and_a_deletion_is_final():
    first, second = (message("1", f"v{n}", kind="edit", timestamp=n) for n in (2, 3))
    original, deletion = message("1", "v1", timestamp=1), message("1", kind="delete")
    assert merge_messages([second, first, original])[0] == "v3"
    assert merge_messages([second, first]) == ("[edited] v3", (second,))
    assert merge_messages([original, deletion, second]) == ("", ())
    assert merge_messages([deletion, second]) == ("[deleted]", (deletion,))


@given(st.lists(st.none() | st.integers(0, 5)))
def test_sorting_keeps_everything_and_goes_by_time_and_then_arrival(times):
    arrivals = [message(str(n), timestamp=time) for n, time in enumerate(times)]
    order = [int(each.id) for each in merge_messages(arrivals)[1]]
    timed = [(times[n], n) for n in order if times[n] is not None]
    assert sorted(order) == list(range(len(times)))
    assert timed == sorted(timed)
    for place, n in enumerate(order):
        assert times[n] is not None or set(range(n)) <= set(order[:place])


def test_a_time_with_no_zone_is_refused():
    with pytest.raises(BadMessageError, match="timestamp must have a time zone"):
        message(timestamp=datetime.fromisoformat("2023-11-14T16:13:20"))


def test_a_number_that_the_store_could_not_read_back_is_refused():
    with pytest.raises(BadMessageError, match="1,000 digits"):
        Message(session="a", id="1", text="", metadata={"n": -(10**4299)})
