import anyio
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.model_server import ModelServer, proposals, request_in, says, stalls

from reactor import open_session
from reactor.providers.models import open_next_edit_model
from reactor.text import Edit

BEFORE = "".join(f"step_{n} = run({n})\n" for n in range(40))
SOURCE = BEFORE.replace("run(20)", "walk(20)")
LINES = SOURCE.splitlines(keepends=True)
WINDOW = "".join(LINES[10:31])
WRAPPED = {
    "zeta2": "{}>>>>>>> UPDATED\n",
    "sweep": "{}<|file_sep|>other.py\nmore\n",
    "chat": "Here it is:\n```python\n{}```\nI hope that helps.",
}


def walked(text, *numbers):
    for number in numbers:
        text = text.replace(f"run({number})", f"walk({number})")
    return text


def proposed(reply, source=BEFORE, typed=("run(20)", "walk(20)"), **fields):
    async def ask():
        with ModelServer(reply) as server:
            async with open_next_edit_model(server.settings(**fields)) as provider:
                return await proposals(provider, request_in(source, *typed))

    return anyio.run(ask)


def outcome(reply, source=BEFORE, typed=("run(20)", "walk(20)"), format="sweep"):
    found = proposed(reply, source, typed, format=format)
    edit = Edit.of(part for proposal in found for part in proposal.edit.replacements)
    return edit.apply(source.replace(*typed, 1))


@pytest.mark.parametrize("api", ["openai", "ollama"])
@pytest.mark.parametrize("format", WRAPPED)
def test_a_rewritten_window_becomes_small_edits(api, format):
    answer = WRAPPED[format].format(walked(WINDOW, 22, 30))
    found = proposed(says(answer), api=api, format=format)
    starts = [SOURCE.index(f"run({n})") for n in (22, 30)]
    assert [each.edit for each in found] == [Edit.replace(at, at + 3, "walk") for at in starts]
    assert all(0.5 <= each.confidence < 0.95 for each in found)


@pytest.mark.parametrize(
    ("old", "new"),
    [(LINES[22], ""), (LINES[22], LINES[22] + "log(22)\n"), (LINES[22], "x = '\u2028é'\n")],
)
def test_lines_are_removed_added_and_replaced(old, new):
    assert outcome(says(WINDOW.replace(old, new))) == SOURCE.replace(old, new)


@pytest.mark.parametrize("reason", ["stop", "length"])
@pytest.mark.parametrize("kept", [0, 1, 5, 15, 19, 20])
def test_a_short_or_cut_off_answer_deletes_nothing(kept, reason):
    assert outcome(says("".join(LINES[10 : 10 + kept]), reason)) == SOURCE


def test_an_answer_cut_off_in_a_line_keeps_only_the_edits_before_it():
    answer = walked(WINDOW, 22)[:-6]
    assert outcome(says(answer, "length")) == walked(SOURCE, 22)


@pytest.mark.parametrize(
    "answer",
    [
        "".join(LINES[12:31]),
        "".join(LINES[10:15] + LINES[25:31]),
        "".join([*LINES[10:22], "# ... the rest as before\n", *LINES[24:31]]),
        "I cannot help with that.\n" * 21,
    ],
    ids=["skips the top", "skips the middle", "elides", "prose"],
)
def test_a_lazy_answer_changes_nothing(answer):
    assert outcome(says(answer)) == SOURCE


@pytest.mark.parametrize("edited", [(22,), (29,), (22, 31, 32)])
@pytest.mark.parametrize("end", [32, 33, 40])
def test_an_answer_that_runs_on_duplicates_nothing(edited, end):
    answer = walked("".join(LINES[10:end]), *edited)
    assert outcome(says(answer)) == walked(SOURCE, edited[0])


@pytest.mark.parametrize("format", WRAPPED)
@pytest.mark.parametrize(
    "answer", ["NO_EDITS", "NO_EDITS\n>>>>>>> UPDATED\n", "```\nNO_EDITS\n```"]
)
def test_no_edits_is_not_text(format, answer):
    assert proposed(says(answer), "x = 1\n", ("1", "2"), format=format) == []


def test_a_ruler_is_hidden_from_the_model_and_survives():
    ruled = BEFORE.replace(LINES[21], "=======\n")

    def reply(exchange):
        region = exchange.body["prompt"].split("<<<<<<< CURRENT\n")[1].split("=======\n")[0]
        says(walked(region, 25))(exchange)

    assert outcome(reply, ruled, format="zeta2") == walked(ruled, 20, 25)


def test_a_line_with_a_hidden_secret_is_never_rewritten():
    source = BEFORE.replace(LINES[22], 'password = "correct-horse"\n')
    answer = WINDOW.replace(LINES[22], 'secret = "[hidden]"\n')
    assert outcome(says(answer), source) == walked(source, 20)


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("is_ended", [True, False])
@pytest.mark.parametrize("last", ["é = g(a)", "é = f(a)\nh(é)"])
def test_the_file_keeps_its_mark_and_line_ends(mark, ending, is_ended, last):
    def dressed(text):
        return mark + text.replace("\n", ending) + ending * is_ended

    answer, source = f"b = 2\nif b:\n\ta = g(b)\n{last}", "b = 1\nif b:\n\ta = f(b)\né = f(a)"
    assert outcome(says(answer), dressed(source), ("f(b)", "g(b)")) == dressed(answer)


@settings(max_examples=40)
@given(st.lists(st.sampled_from([*LINES[8:34], "\n", "}\n"]), max_size=30), st.booleans())
def test_no_answer_reaches_outside_the_window(lines, is_cut_off):
    result = outcome(says("".join(lines), "length" if is_cut_off else "stop"))
    assert result.startswith("".join(LINES[:10]))
    assert result.endswith("".join(LINES[31:]))


@pytest.mark.anyio
async def test_an_edit_is_shown_before_the_answer_ends_and_typing_hangs_up():
    with ModelServer(stalls(after=walked("".join(LINES[10:25]), 22))) as server:
        async with (
            open_next_edit_model(server.settings(format="sweep")) as model,
            open_session(providers=[model]) as nes,
        ):
            document = nes.open("file:///a.py", BEFORE)
            document.set_text(SOURCE)
            suggestion = await nes.ask()
            assert suggestion.edit.apply(SOURCE) == walked(SOURCE, 22)
            assert not server.hung_up.is_set()
            document.replace(0, 0, "#")
            assert await anyio.to_thread.run_sync(server.hung_up.wait, 20)
