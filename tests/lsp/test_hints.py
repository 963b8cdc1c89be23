import pytest
from reactivex import throw, timer
from support.editor import framed
from support.standard_editor import CAPABILITIES, HINTS, StandardEditor

from reactor import PREDICTOR, Edit, Proposal, Provider

CART, SHOP = "file:///app/cart.py", "file:///app/my%20shop.py"
SOURCE = "def bill(items):\n    total = sum(items)\n    print('🛒', total)\n    return total\n"
USES = "from cart import bill\n\nprint(bill([1]))\nprint(bill([2]))\n"


def renaming(*providers, source=SOURCE, **how):
    editor = StandardEditor(*providers, **how)
    editor.open(CART, source)
    editor.replace(CART, "total", "amount")
    return editor


def renaming_across_files(**how):
    editor = StandardEditor(**how)
    editor.open(SHOP, USES)
    editor.open(CART, SOURCE)
    editor.replace(CART, "bill", "charge")
    return editor


def test_a_hint_comes_after_a_pause_and_goes_with_the_next_key():
    editor = renaming()
    assert editor.hints(0.05) == {}
    assert editor.hints() == {CART: 2}
    [hint] = editor.diagnostics[CART]
    assert (hint["severity"], hint["source"], hint["range"]["start"]["character"]) == (
        4,
        "reactor",
        16,
    )
    assert "amount" in hint["message"]
    editor.replace(CART, "def", "\ndef")
    assert editor.hints(0) == {}


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_applying_one_hint_brings_the_next(line_end, mark):
    source = mark + SOURCE.replace("\n", line_end)
    editor = renaming(source=source)
    for line in (2, 3):
        assert editor.hints() == {CART: line}
        editor.choose(CART, f"Apply on line {line + 1}")
    assert editor.texts[CART] == source.replace("total", "amount")
    assert (editor.hints(), editor.actions(CART)) == ({}, [])


def test_apply_all_leaves_edits_of_another_kind():
    editor = renaming()
    editor.replace(CART, "items", "prices")
    editor.choose(CART, "Apply all")
    assert editor.texts[CART] == SOURCE.replace("total", "amount", 1).replace("items", "prices")
    editor.choose(CART, "Apply all")
    assert editor.texts[CART] == SOURCE.replace("total", "amount").replace("items", "prices")


def test_apply_all_counts_as_an_accept_however_long_the_hint_was_read():
    editor, kinds = renaming(), []
    editor.session.activity.subscribe(lambda it: kinds.append(it.kind))
    editor.hints(10)
    editor.choose(CART, "Apply all")
    assert editor.texts[CART] == SOURCE.replace("total", "amount")
    assert (kinds.count("accepted"), kinds.count("rejected")) == (1, 0)


def test_apply_all_works_while_another_provider_is_down():
    editor = renaming(PREDICTOR, Provider("model", lambda _: throw(OSError("no model"))))
    editor.choose(CART, "Apply all")
    assert (editor.texts[CART], editor.complaints) == (SOURCE.replace("total", "amount"), [])


def test_apply_all_says_why_it_could_not():
    def propose(request):
        return throw(OSError("no model")) if request.exhaustive else PREDICTOR.propose(request)

    editor = renaming(Provider("model", propose))
    editor.choose(CART, "Apply all")
    assert editor.texts[CART].count("total") == 2
    assert editor.complaints == ["reactor could not apply all: no model"]


def one_at_a_time(request):
    text = request.documents[CART].text.value
    for old in ("todo", "later"):
        if (start := text.find(old)) >= 0:
            return [Proposal(CART, Edit.replace(start, start + len(old), "done"), rule=old)]
    return []


def chores(count):
    editor = StandardEditor(one_at_a_time)
    editor.open(CART, "list\n\n" + "".join(f"todo {n}\n" for n in range(count)) + "later\n", "text")
    editor.replace(CART, "list", "chores")
    return editor


@pytest.mark.parametrize(("count", "left"), [(3, 0), (102, 2)])
def test_apply_all_goes_on_for_as_long_as_its_rule_would_be_hinted(count, left):
    editor = chores(count)
    editor.choose(CART, "Apply all")
    assert (editor.texts[CART].count("todo"), editor.hints()) == (left, {CART: 2 + count - left})


def start_applying_all(editor):
    [action] = [it for it in editor.actions(CART) if it["title"].startswith("Apply all")]
    editor.reply(editor.request("workspace/executeCommand", action["command"]))
    assert editor.requests.pop()[0] == "workspace/applyEdit"


def test_apply_all_stops_when_the_user_types():
    editor = chores(3)
    start_applying_all(editor)
    editor.replace(CART, "todo", "not now")
    assert editor.hints()
    assert editor.requests == []


@pytest.mark.parametrize(
    "answer",
    [
        {"result": {"applied": False, "failureReason": "read-only"}},
        {"error": {"code": -32603, "message": "read-only"}},
    ],
)
def test_apply_all_says_that_the_editor_refused(answer):
    editor = chores(3)
    start_applying_all(editor)
    editor.write(framed(id=editor.last_request, **answer))
    assert editor.complaints == ["reactor could not apply all: read-only"]


def test_an_editor_that_takes_only_commands_gets_no_hint():
    editor = renaming(capabilities={"textDocument": {"codeAction": {}}})
    assert (editor.hints(), "codeActionProvider" in editor.offered) == ({}, False)


def test_a_change_that_cannot_be_read_ends_the_hints_until_the_file_is_opened_again():
    editor = renaming()
    assert editor.hints()
    change = {"textDocument": editor.identify(CART), "contentChanges": [{"text": None}]}
    editor.notify("textDocument/didChange", change)
    editor.replace(CART, "items", "prices")
    assert editor.hints() == {}
    assert editor.complaints == [f"reactor could not read a change to {CART}: open it again"]
    editor.open(CART, SOURCE)
    editor.replace(CART, "total", "amount")
    assert editor.hints() == {CART: 2}


def test_a_dismissed_hint_does_not_return():
    editor = renaming()
    editor.choose(CART, "Dismiss")
    assert editor.hints() == {}
    assert editor.actions(CART)[0]["title"].startswith("Apply on line 4")


def test_an_edit_in_another_file_is_labelled_and_applied_only_from_there():
    editor = renaming_across_files()
    assert editor.hints() == {CART: 0, SHOP: 0}
    assert editor.diagnostics[CART][0]["message"].startswith("In my shop.py:1: ")
    assert [("edit" in it, it["title"][:5]) for it in editor.actions(CART)] == [
        (False, "Go to"),
        (False, "Dismi"),
    ]
    editor.choose(CART, "Go to my shop.py:1")
    [(method, place)] = editor.requests
    assert (method, place["uri"], editor.texts[SHOP]) == ("window/showDocument", SHOP, USES)
    editor.choose(SHOP, "Apply all")
    assert (editor.texts[SHOP], editor.hints()) == (USES.replace("bill", "charge"), {})


def test_a_file_that_is_not_open_is_gone_to_and_gets_its_hint_once_open(tmp_path):
    cart, shop = (tmp_path / name for name in ("cart.py", "shop.py"))
    cart.write_text(SOURCE, encoding="utf-8")
    shop.write_text(USES, encoding="utf-8")
    editor = StandardEditor(root=tmp_path.as_uri())
    editor.open(cart.as_uri(), SOURCE)
    editor.hints(10)
    editor.replace(cart.as_uri(), "bill", "charge")
    assert editor.hints() == {cart.as_uri(): 0}
    editor.choose(cart.as_uri(), "Go to shop.py:1")
    assert editor.requests[-1][1]["uri"] == shop.as_uri()
    editor.open(shop.as_uri(), USES)
    assert editor.hints() == {shop.as_uri(): 0}


def test_closing_a_file_takes_down_the_signpost_to_it():
    editor = renaming_across_files()
    assert editor.hints()
    editor.notify("textDocument/didClose", {"textDocument": {"uri": SHOP}})
    assert editor.hints() == {}


def test_an_editor_that_declares_little_gets_go_to_but_not_apply_all():
    editor = renaming_across_files(capabilities=HINTS)
    assert [it["title"][:5] for it in editor.actions(CART)] == ["Go to", "Dismi"]
    apply, _dismiss = editor.actions(SHOP)
    assert list(apply["edit"]["changes"]) == [SHOP]


def test_a_light_bulb_shows_only_on_the_hint_and_a_save_gets_nothing():
    editor = renaming()
    assert editor.hints()
    assert editor.actions(CART, triggerKind=2) == editor.actions(CART, only=["source"]) == []
    editor.cursors[CART] = editor.texts[CART].index("print")
    assert len(editor.actions(CART, triggerKind=2)) == 3


@pytest.mark.parametrize(
    "interrupt",
    [lambda it: it.replace(CART, "amount", "cost"), lambda it: it.request("shutdown")],
    ids=["change", "shutdown"],
)
def test_an_interrupted_menu_is_empty(interrupt):
    editor = renaming(Provider("slow", lambda _: timer(2.0).ignore_elements()))
    request = editor.ask_for_actions(CART)
    assert editor.reply(request) == "pending"
    interrupt(editor)
    assert editor.replies[request] == []


@pytest.mark.parametrize(
    ("written", "message"), [("a\t  b", "tidy: write `a b`"), ("", "tidy: delete this")]
)
def test_a_hint_says_what_it_would_write(written, message):
    edit = Edit.replace(SOURCE.index("🛒") + 1, SOURCE.index("🛒") + 2, written)
    editor = StandardEditor(Provider("own", lambda _: [Proposal(CART, edit, explanation="tidy")]))
    editor.open(CART, SOURCE, "plaintext")
    editor.replace(CART, "total", "amount")
    assert editor.hints()
    assert editor.diagnostics[CART][0]["message"] == message


@pytest.mark.parametrize(
    "speak_copilot",
    [
        lambda editor: editor.ask(CART),
        lambda editor: editor.notify("textDocument/didFocus", {"textDocument": {"uri": CART}}),
    ],
    ids=["ask", "focus"],
)
def test_an_editor_that_speaks_both_sees_a_suggestion_once(speak_copilot):
    editor = renaming()
    assert editor.hints()
    speak_copilot(editor)
    assert (editor.hints(), editor.actions(CART)) == ({}, [])
    [edit] = editor.reply(editor.ask(CART))["edits"]
    editor.accept(edit)
    assert editor.hints() == {}


def test_an_editor_that_draws_edits_itself_never_gets_a_hint():
    editor = renaming(capabilities={**CAPABILITIES, "experimental": {"inlineEdits": True}})
    assert (editor.hints(), editor.diagnostics) == ({}, {})
    assert "codeActionProvider" not in editor.offered
