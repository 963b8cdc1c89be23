import pytest
from support.standard_editor import StandardEditor

from reactor import Edit, Proposal, Settings
from reactor.configuration import load_settings

A, B = "file:///my%20app/a.txt", "file:///vendor/b.txt"


def finish_todos(request):
    for uri, document in request.documents.items():
        if request.may_edit(uri) and (start := document.text.value.find("todo")) >= 0:
            yield Proposal(uri, Edit.replace(start, start + 4, "fixed"), confidence=0.6)


def editing(options=None):
    editor = StandardEditor(finish_todos, options=options)
    editor.open(A, "first\ntodo\n", "plaintext")
    editor.replace(A, "first", "1st")
    return editor


def edits(editor, explicit):
    return editor.reply(editor.ask(A, explicit=explicit))["edits"]


QUIETENERS = {
    "on request": lambda editor: editor.configure(on_request=True),
    "snooze": lambda editor: editor.snooze(5),
    "settings": lambda editor: editor.save_settings(Settings(on_request=True)),
}


@pytest.mark.parametrize("quieten", QUIETENERS.values(), ids=QUIETENERS)
def test_a_quiet_server_answers_only_the_user(quieten):
    editor = editing()
    assert editor.hints()
    quieten(editor)
    assert (editor.hints(), editor.actions(A, triggerKind=2)) == ({}, [])
    assert editor.actions(A, triggerKind=1)[0]["title"] == "Apply on line 2: write `fixed`"
    assert edits(editor, explicit=False) == []
    assert edits(editor, explicit=True)


@pytest.mark.parametrize("on_request", [False, True])
def test_a_snooze_holds_for_code_actions_with_no_trigger_kind(on_request):
    editor = editing({"on_request": on_request})
    editor.snooze(1)
    assert (editor.actions(A), editor.hints()) == ([], {})
    editor.clock.advance(60)
    assert editor.actions(A)


def test_a_setting_says_that_code_actions_with_no_trigger_kind_are_polls():
    editor = editing()
    editor.save_settings(Settings(on_request=True, code_actions_ask=False))
    assert (editor.actions(A), editor.hints()) == ([], {})
    assert editor.actions(A, triggerKind=1)


def test_a_control_stops_a_request_that_is_waiting():
    editor = editing()
    waiting = editor.ask(A, explicit=False)
    editor.snooze(1)
    assert editor.reply(waiting) == {"edits": []}


@pytest.mark.parametrize(("arguments", "minutes"), [((), 30), ((2.5,), 2.5)])
def test_a_snooze_ends_by_itself(arguments, minutes):
    editor = editing()
    editor.snooze(*arguments)
    editor.clock.advance(minutes * 60 - 1)
    assert edits(editor, explicit=False) == []
    assert edits(editor, explicit=False)


def test_a_snooze_may_be_of_any_length():
    editor = editing()
    editor.snooze(10**400)
    assert (editor.hints(), editor.complaints) == ({}, [])


def test_zero_minutes_wakes_it():
    editor = editing()
    editor.snooze(60)
    editor.snooze(0)
    assert editor.hints() == {A: 1}


@pytest.mark.parametrize("rule", ["plaintext", "*.txt", "my app/", "**/a.*"])
def test_off_is_off_even_on_request(rule):
    editor = editing({"disabled": [rule]})
    assert (editor.hints(), editor.actions(A)) == ({}, [])
    editor.configure(disabled={})
    assert editor.hints() == {A: 1}


def test_an_edit_in_a_disabled_file_does_not_hide_the_others():
    editor = StandardEditor(finish_todos, options={"reactor": {"disabled": ["vendor/"]}})
    editor.open(B, "todo\n", "plaintext")
    editor.open(A, "first\ntodo\n", "plaintext")
    editor.replace(A, "first", "1st")
    assert editor.hints() == {A: 1}


def test_less_eager_takes_down_a_hint():
    editor = editing()
    assert editor.hints()
    editor.configure(min_confidence=0.7)
    assert (editor.hints(), edits(editor, explicit=True)) == ({}, [])


def test_more_eager_brings_a_hint_at_once():
    editor = editing({"min_confidence": 0.7})
    assert editor.hints() == {}
    editor.configure(min_confidence=0.3)
    assert editor.hints() == {A: 1}


def test_the_editor_overrides_the_settings_until_it_sends_null():
    editor = editing({"on_request": False})
    editor.save_settings(Settings(on_request=True))
    editor.configure(min_confidence=0.1, path="not a control")
    assert editor.hints()
    editor.configure(on_request=None)
    assert (editor.hints(), editor.complaints) == ({}, [])


@pytest.mark.parametrize(
    "wrong", [{"min_confidence": 2}, {"on_request": "yes"}, {"disabled": "*.txt"}], ids=str
)
def test_a_wrong_value_is_named_and_changes_nothing(wrong):
    editor = editing()
    editor.configure(**{"on_request": True, **wrong})
    [complaint], [name] = editor.complaints, wrong
    assert name in complaint
    assert editor.hints()


@pytest.mark.parametrize("minutes", [-1, "soon", True])
def test_a_wrong_snooze_is_refused(minutes):
    editor = editing()
    editor.snooze(minutes)
    assert "minutes" in editor.complaints[0]
    assert editor.hints()


def test_a_workspace_adds_to_what_its_user_has_disabled(tmp_path, monkeypatch):
    (tmp_path / ".reactor.toml").write_text('disabled = ["vendor/"]')
    monkeypatch.setenv("REACTOR_DISABLED", "markdown, *.min.js")
    settings = load_settings(tmp_path)
    assert settings.disabled == ("vendor/", "markdown", "*.min.js")
