"""The line's completion as an item of the menu, for an editor such as Helix."""

import pytest
from support.editor import offset, position
from support.standard_editor import HINTS, StandardEditor

from reactor import COMPLETER, PREDICTOR, Edit, Proposal, Provider

A = "file:///a.py"
MENU = {"textDocument": {**HINTS["textDocument"], "completion": {}}}
FIELDS = "".join(f'{it} = form.read("{it}").strip()\n' for it in ("city", "street", "zip", "phone"))
NOTHING = {"isIncomplete": False, "items": []}


def typing(text=FIELDS + "owner = fo", *, completer=COMPLETER, capabilities=MENU, **options):
    editor = StandardEditor(PREDICTOR, completer, capabilities=capabilities, options=options)
    editor.open(A, text[:-1])
    editor.change(A, (len(text) - 1, len(text) - 1, text[-1]))
    return editor


def complete(editor, kind=1, method="textDocument/completion"):
    cursor = position(editor.texts[A], editor.cursors[A])
    params = {"textDocument": {"uri": A}, "position": cursor, "context": {"triggerKind": kind}}
    return editor.reply(editor.request(method, params))


def take(editor, item):
    edit = item["textEdit"]
    start, end = (offset(editor.texts[A], edit["range"][side]) for side in ("start", "end"))
    editor.change(A, (start, end, edit["newText"]))


def writing(text):
    def propose(request):
        cursor = request.documents[A].selection.end
        return [Proposal(A, Edit.replace(cursor, cursor, text))]

    return Provider("model", propose, completes=True)


@pytest.mark.parametrize("runs_command", [False, True])
def test_the_item_finishes_the_line_and_counts_one_accept(runs_command):
    editor = typing()
    assert "completionProvider" in editor.offered
    answer = complete(editor)
    [item] = answer["items"]
    assert item["label"] == item["filterText"] == 'form.read("owner").strip()'
    assert answer["isIncomplete"]
    take(editor, item)
    if runs_command:
        editor.reply(editor.request("workspace/executeCommand", item["command"]))
    assert editor.texts[A] == FIELDS + 'owner = form.read("owner").strip()'
    assert editor.session.metrics().outcomes.accepted == 1


def test_several_lines_go_in_as_they_are_after_wide_characters():
    rest = "(${1}):\r\n    pass"
    editor = typing("x = '🛒'\r\nif '🛒' in 𝒳é", completer=writing(rest))
    [item] = complete(editor)["items"]
    assert (item["label"], item["detail"]) == ("𝒳é(${1}): …", "𝒳é" + rest)
    assert (item["insertTextFormat"], item["insertTextMode"]) == (1, 1)
    take(editor, item)
    assert editor.texts[A] == "x = '🛒'\r\nif '🛒' in 𝒳é" + rest


def test_an_empty_list_is_incomplete_only_while_the_menu_is_open():
    editor = typing("zq")
    assert complete(editor) == NOTHING
    assert complete(editor, kind=3) == {"isIncomplete": True, "items": []}


@pytest.mark.parametrize(
    "controls", [{"on_request": True}, {"disabled": ["python"]}, {"completions": False}]
)
def test_the_controls_hold_though_the_request_says_invoked(controls):
    assert complete(typing(**controls)) == NOTHING


def test_a_snooze_holds():
    editor = typing()
    editor.snooze(1)
    assert complete(editor) == NOTHING
    editor.clock.advance(60)
    assert complete(editor)["items"]


@pytest.mark.parametrize(
    "capabilities",
    [
        {"textDocument": {"completion": {}, "inlineCompletion": {}}},
        {**MENU, "experimental": {"inlineEdits": True}},
    ],
)
def test_an_editor_with_inline_completions_gets_no_item(capabilities):
    editor = typing(capabilities=capabilities)
    assert "completionProvider" not in editor.offered
    assert complete(editor) == NOTHING


@pytest.mark.parametrize("method", ["copilotInlineEdit", "inlineCompletion", "didFocus"])
def test_items_end_once_the_editor_shows_that_it_has_a_plug_in(method):
    editor = typing()
    assert complete(editor)["items"]
    complete(editor, method=f"textDocument/{method}")
    assert complete(editor) == NOTHING
    assert complete(editor, method="textDocument/inlineCompletion")["items"]


def test_a_request_from_another_column_does_not_cost_the_hint():
    editor = typing("total = 1\nprint(total)\n")
    editor.replace(A, "total", "amount")
    editor.cursors[A] -= 1
    complete(editor)
    assert editor.hints() == {A: 1}
