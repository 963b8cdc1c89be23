import math

import pytest
from reactivex import Subject

from reactor.chat import Flush, Message, Typing, Window, debounce_messages, group_by_interaction
from reactor.testing import VirtualScheduler, check_operator


def say(text, session="ana", **fields):
    return Message(**{"session": session, "id": text, "text": text} | fields)


def edit(id, text, **fields):
    return say(text, id=id, kind="edit", **fields)


def batches(window, events):
    """The time and text of each batch, given the events by their times."""
    source, seen = Subject(), []
    with VirtualScheduler() as clock:
        source.pipe(debounce_messages(window)).subscribe(
            lambda batch: seen.append((clock.seconds, batch.text)), scheduler=clock
        )
        for time, event in events.items():
            clock.advance_to(time)
            source.on_next(event)
        clock.advance(1000)
    return seen


A, B, C = say("a"), say("b"), say("c")
CASES = {
    "fragments merge": (Window(), {0: A, 4: B, 9: C}, [(24, "a b c")]),
    "sessions are apart": (5, {0: A, 1: say("a", "bo"), 2: B}, [(6, "a"), (7, "a b")]),
    "the sender's time sorts": (
        5,
        {0: say("b", timestamp=2), 1: say("a", timestamp=1)},
        [(6, "a b")],
    ),
    "a repeat neither releases nor extends": (5, {0: A, 3: A, 500: A}, [(5, "a")]),
    "an edit changes in place": (5, {0: A, 1: B, 2: edit("a", "z")}, [(7, "z b")]),
    "a late edit is a correction, once": (
        5,
        {0: A, 10: edit("a", "z"), 20: edit("a", "z")},
        [(5, "a"), (15, "[edited] z")],
    ),
    "an edit back is no repeat": (
        5,
        {0: A} | {n: edit("a", text, timestamp=n) for n, text in enumerate("yzy", 1)},
        [(8, "y")],
    ),
    "a batch of nothing is not emitted": (5, {0: A, 1: say("", id="a", kind="delete")}, []),
    "typing extends": (5, {0: A, 4: Typing("ana")}, [(9, "a")]),
    "typing opens nothing": (Window(5, leading=True), {0: Typing("ana"), 1: A}, [(1, "a")]),
    "the maximum wait is a minute": (
        5,
        {0: A} | {n: Typing("ana") for n in range(1, 99)},
        [(60, "a")],
    ),
    "or four windows": (30, {0: A} | {n: Typing("ana") for n in range(1, 199)}, [(120, "a")]),
    "or as given": (Window(5, max_wait=6), {0: A, 4: B, 7: C}, [(6, "a b"), (12, "c")]),
    "the maximum count": (Window(5, max_count=2), {0: A, 1: B, 2: C}, [(1, "a b"), (7, "c")]),
    "a flush": (5, {0: A, 1: Flush("ana"), 2: B, 3: Flush("bo")}, [(1, "a"), (7, "b")]),
    "a bypass keeps the order": (
        Window(5, bypass=lambda message: message.text.startswith("/")),
        {0: A, 1: say("/pay"), 2: B},
        [(1, "a /pay"), (7, "b")],
    ),
    "leading releases the first of each interaction": (
        Window(5, leading=True),
        {0: A, 1: B, 2: C, 20: say("d"), 40: say("e")},
        [(0, "a"), (7, "b c"), (20, "d"), (40, "e")],
    ),
    "a function is asked at every message": (
        Window(lambda message: 1 if message.text == "b" else 20),
        {0: A, 2: B},
        [(3, "a b")],
    ),
    "a failing function releases only its own session": (
        Window(lambda message: {"a": 5}[message.text]),
        {0: say("a", "bo"), 1: A, 2: B},
        [(2, "a b"), (5, "a")],
    ),
}


@pytest.mark.parametrize(("window", "events", "expected"), CASES.values(), ids=CASES)
def test_outcome(window, events, expected):
    assert batches(window, events) == expected


@pytest.mark.parametrize("operator", [debounce_messages, group_by_interaction])
@pytest.mark.parametrize("window", [0, 0.15, Window("adaptive"), Window(1, leading=True)])
def test_it_keeps_the_laws(operator, window):
    check_operator(operator(window), values=[A, say("a", "bo"), Typing("ana"), A, B, Flush("bo")])


def test_an_interaction_is_announced_and_completes_once_quiet(virtual_time):
    source, seen, ids = Subject(), [], set()

    def note(what):
        seen.append((virtual_time.seconds, what))

    def begin(interaction):
        note(interaction.key)
        interaction.subscribe(lambda batch: note(batch.text), on_completed=lambda: note("over"))
        interaction.subscribe(lambda batch: ids.add(batch.id))

    window = Window(5, leading=True)
    source.pipe(group_by_interaction(window, scheduler=virtual_time)).subscribe(begin)
    for time, message in {0: A, 1: B, 10: A, 20: C}.items():
        virtual_time.advance_to(time)
        source.on_next(message)
    source.on_completed()
    assert seen[:4] == [(0, "ana"), (0, "a"), (6, "b"), (6, "over")]
    assert seen[4:] == [(20, "ana"), (20, "c"), (20, "over")]
    assert len(ids) == 3


def adaptive_wait(earlier, text="so"):
    """The wait after a message that comes long after those sent at the times `earlier`."""
    events = {time: say(f"m{time}") for time in earlier} | {9000: say(text)}
    return batches(Window("adaptive"), events)[-1][0] - 9000


def test_the_adaptive_window_waits_longer_for_those_who_write_in_fragments():
    in_threes = [start + gap for start in range(0, 3000, 100) for gap in (0, 8, 16)]
    assert 1 <= adaptive_wait(range(0, 6000, 100)) < adaptive_wait(in_threes) <= 40


@pytest.mark.parametrize("text", ["open?", "¿abren? ", "营业吗\N{FULLWIDTH QUESTION MARK}"])
def test_the_adaptive_window_answers_a_question_sooner(text):
    assert adaptive_wait([], text) < adaptive_wait([], "Hola")


@pytest.mark.parametrize(
    "options",
    [{"quiet": math.nan}, {"quiet": "15"}, {"max_wait": -1}, {"max_count": 0}, {"bypass": "/"}],
)
def test_a_senseless_option_is_named(options):
    with pytest.raises((ValueError, TypeError), match=f"{next(iter(options))} must be"):
        Window(**options)


def test_something_other_than_an_event_is_refused():
    with pytest.raises(TypeError, match="Message, Typing or Flush, not str"):
        batches(5, {0: "Hola"})
