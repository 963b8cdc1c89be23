"""What the local completer offers, and where it stops."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.completing import CURSOR, TypingDesk, offered

from reactor import Settings
from reactor.text.names import changed_alike

CHECKS = "".join(
    f"def test_{name}(api):\n    answer = api.{name}()\n    assert answer.headers.kind == JSON\n\n"
    for name in ("fetch", "store", "erase", "patch")
)
BEGUN = CHECKS + "def test_move(api):\n    answer = api.move()\n    assert a"
GUARDS = "".join(
    f"func {name}() error {{\n\tn, err := {name}All()\n\tif err != nil {{\n"
    f"\t\tlog.Warn(ctx, err)\n\t\treturn wrapError(err)\n\t}}\n\treturn {name}Done(n)\n}}\n\n"
    for name in ("load", "save", "sync", "drop", "scan", "send")
)


def test_it_finishes_a_line_that_the_file_has():
    assert offered(BEGUN).partition("\n")[0] == "nswer.headers.kind == JSON"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_it_goes_on_to_sure_lines_with_the_files_line_ends_and_tabs(ending, mark):
    source = GUARDS + "func move() error {\n\tn, err := moveAll()\n\tif e"
    rest = "rr != nil {\n\t\tlog.Warn(ctx, err)\n\t\treturn wrapError(err)"
    found = offered(mark + source.replace("\n", ending), "a.go")
    assert found.startswith(rest.replace("\n", ending))
    assert found == offered(source, "a.go").replace("\n", ending)


def test_a_copied_block_takes_the_depth_of_the_cursor():
    source = GUARDS + "func move() error {\n\tfor {\n\t\tn, err := moveAll()\n\t\tif err != nil {"
    assert offered(source, "a.go").startswith("\n\t\t\tlog.Warn(ctx, err)")


@pytest.mark.parametrize(
    ("pattern", "typed", "rest"),
    [
        ("{0} = options.read('{0}').strip()", "país =", " options.read('país').strip()"),
        ("{0} = loader.find{1}(db)", "owner = l", "oader.findOwner(db)"),
        ("{0} = limits.get(MAX_{2})", "owner = l", "imits.get(MAX_OWNER)"),
        ("{0}_id = row.get_{0}().id", "line_item_id =", " row.get_line_item().id"),
    ],
)
def test_it_puts_in_this_lines_own_names_in_their_case_variants(pattern, typed, rest):
    names = ("city", "street", "region", "phone")
    lines = "".join(pattern.format(it, it.title(), it.upper()) + "\n" for it in names)
    assert offered(lines + typed) == rest


@pytest.mark.parametrize(
    ("name", "old", "new", "changed"),
    [
        ("UserNotFound", "get_user", "get_team", "TeamNotFound"),
        ("USER_IDS", "userId", "teamKey", "TEAM_KEYS"),
        ("user", "getUser", "getTeamMember", "teamMember"),
        ("max_width", "getWidth", "getFullWidth", None),
        ("row2", "col2", "col3", "row3"),
        ("other", "user", "team", None),
    ],
)
def test_a_name_changes_as_another_did(name, old, new, changed):
    assert changed_alike(name, old, new) == changed


def test_it_counts_on():
    lines = "".join(f"motor{n}.attach(pins[{n}], speed)\n" for n in range(1, 5))
    assert offered(lines + "motor5.") == "attach(pins[5], speed)"


@pytest.mark.parametrize(
    ("line", "rest"),
    [
        (f"notify(s{CURSOR})", 'ession.owner, "order was sent"'),
        (f'notify(session.owner, "o{CURSOR}")', "rder was sent"),
        (f"notify(session.owner{CURSOR})", ', "order was sent"'),
    ],
)
def test_a_bracket_or_quote_that_the_editor_closed_is_not_doubled(line, rest):
    calls = "".join(f'{it}()\nnotify(session.owner, "order was sent")\n' for it in "abcd")
    assert offered(f"{calls}e()\n{line}\n") == rest


def test_a_block_that_is_closed_below_is_not_closed_again():
    source = (
        GUARDS + f"func move() error {{\n\tn, err := moveAll()\n\tif err != nil {{\n\t\tl{CURSOR}"
    )
    found = offered(source + "\n\n\t\tother()\n\t}\n}\n", "a.go")
    assert found.startswith("og.Warn(ctx, err)")
    assert "}" not in found


def test_it_does_not_copy_the_next_line():
    assert offered(f"{BEGUN}{CURSOR}\n    assert answer.headers.kind == JSON\n") == ""


@pytest.mark.parametrize(
    "source",
    [
        "".join(f"x = configuration\n{it}()\n" for it in "abcde") + "x = conf",
        CHECKS + "# This is where the a",
        BEGUN + f"{CURSOR}bc",
        "",
    ],
    ids=["one word", "fresh prose", "inside a word", "empty"],
)
def test_it_is_quiet(source):
    assert offered(source) == ""


def test_text_that_was_just_deleted_is_a_source_for_a_while():
    line = "ledger.settle(invoice.total, currency=account.currency)\n"

    def retyped(seconds):
        desk = TypingDesk(settings=Settings(completion_confidence=0.2))
        desk.visit("a.py", f"start()\n{line}stop()\n")
        desk.complete()
        desk.here.replace(8, 8 + len(line), "")
        desk.wait(seconds)
        desk.here.select(len(desk.here.text))
        return desk.press("ledger.settle(i").offered()

    assert (retyped(10), retyped(600)) == ("nvoice.total, currency=account.currency)", "")


def test_other_open_documents_are_a_source_until_they_lose_the_text_or_close():
    desk = TypingDesk().visit("old.py", CHECKS).visit("new.py", BEGUN.removeprefix(CHECKS))
    assert "headers" in desk.offered()
    desk["old.py"].set_text(CHECKS.replace("headers", "body"), origin="tool")
    assert "body" in desk.press("\b\b").offered()
    desk["old.py"].close()
    assert desk.offered() == ""


def test_one_setting_turns_it_off_and_one_says_how_eager_it_is():
    assert offered(BEGUN, settings=Settings(completions=False)) == ""
    assert offered(BEGUN, settings=Settings(completion_confidence=1)) == ""
    assert offered(BEGUN, settings=Settings(min_confidence=1)) != ""


@pytest.mark.parametrize(
    "source",
    ["x=1;" * 100_000 + "\n" + BEGUN, "\0\1\2\ud800\n" * 999 + BEGUN, "a = b\n" * 50_000 + BEGUN],
    ids=["minified", "binary", "50,000 lines"],
)
def test_odd_and_huge_documents_are_completed_near_the_cursor(source):
    assert offered(source).startswith("nswer.headers")


PIECES = [*"()[]{}\"'`,.:= \t\n", "\r\n", "\f", "é", "🛒", "0", "total", "get_total", "    ", "#"]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.data())
def test_in_any_text_it_only_adds_at_the_cursor_and_never_fails(block, data):
    text = block * 4
    cursor = data.draw(st.integers(0, len(text)))
    desk = TypingDesk(settings=Settings(completion_confidence=0))
    desk.visit("a.txt", text[:cursor] + CURSOR + text[cursor:]).offered()
    assert desk.session.metrics().races["completer"].failed == 0
