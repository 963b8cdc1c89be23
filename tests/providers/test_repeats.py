import pytest
from support.desk import Desk

AS_SAVED = {
    "clean": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "tabs": lambda text: text.replace("  ", "\t"),
    "accents": lambda text: text.replace("a", "á🎉"),
}


@pytest.fixture(params=AS_SAVED)
def check(request):
    """Make the edits, press Tab until nothing is offered, and compare the text."""
    saved = AS_SAVED[request.param]

    def check(source, edits, expected, path="notes.txt"):
        desk = Desk()
        desk.open(path, saved(source))
        for old, new in edits:
            desk.type(path, saved(old), saved(new))
        desk.accept_all()
        assert desk.text(path) == saved(expected)

    return check


def services(body, names="web db cache queue"):
    return "".join(f"{name}:\n{body}" for name in names.split())


def test_a_replacement_is_repeated(check):
    old, new = "  restart: always\n", "  restart: on-failure\n"
    check(services(old), [(old, new)] * 2, services(new))


def test_several_changes_in_a_line_are_repeated_together(check):
    old, new = "  limit: 10 mb soft\n", "  quota: 10 gb soft\n"
    check(services(old), [(old, new)] * 2, services(new))


def test_an_insertion_within_a_line_is_made_once(check):
    old, new = "  run: make test\n", "  run: make test lint\n"
    check(services(old), [(f"{n}:\n{old}", f"{n}:\n{new}") for n in ("web", "db")], services(new))


def test_an_inserted_line_is_repeated(check):
    old, new = "  image: base\n  port: 80\n", "  image: base\n  user: app\n  port: 80\n"
    check(services(old), [(old, new)] * 2, services(new))


def test_a_deleted_line_is_repeated(check):
    old, new = "  image: base\n  debug: true\n  port: 80\n", "  image: base\n  port: 80\n"
    check(services(old), [(old, new)] * 2, services(new))


def test_the_last_line_needs_no_line_end(check):
    old, new = "  image: base\n", "  image: base\n  user: app\n"
    edits = [(f"{n}:\n{old}", f"{n}:\n{new}") for n in ("web", "db")]
    check(services(old).rstrip(), edits, services(new).rstrip())


def test_part_of_a_longer_word_is_left_alone(check):
    source = "pin: fast\npin: fast\npin: fast\npin: faster\n"
    check(source, [("fast", "slow")] * 2, "pin: slow\n" * 3 + "pin: faster\n")


def test_the_same_word_in_unlike_lines_is_not_enough(check):
    source = "The red door is open.\nCount every red and blue marble twice.\n"
    check(source, [("red", "green")], source.replace("red", "green", 1))


def test_a_moved_line_is_not_deleted_again(check):
    source = "first: 1\nsecond: 2\nthird: 3\n"
    edits = [("first: 1\n", ""), ("third: 3\n", "third: 3\nfirst: 1\n")]
    check(source, edits, "second: 2\nthird: 3\nfirst: 1\n")


def test_repeats_reach_other_documents_after_this_one():
    desk = Desk()
    desk.open("a.txt", services("  python: 3.10\n", "one"))
    desk.open("b.txt", services("  python: 3.10\n"))
    for _ in range(2):
        desk.type("b.txt", "3.10", "3.13")
    assert [suggestion.uri[-5:] for suggestion in desk.accept_all()] == ["b.txt", "b.txt", "a.txt"]


def test_a_long_run_of_accepts_does_not_wear_the_rule_out():
    desk = Desk()
    desk.open("a.txt", "".join(f"host {n}: plain\n" for n in range(150)))
    for _ in range(2):
        desk.type("a.txt", "plain", "encrypted")
    desk.accept_all()
    assert "plain" not in desk.text("a.txt")
    assert [edit.status for edit in desk.session.history[:3]] == ["typed", "typed", "accepted"]


def test_a_renamed_function_is_not_repeated_on_its_namesake():
    desk = Desk()
    source = "def size(rows):\n    return len(rows)\n\n\nsize([])\nsize([1])\n"
    for path in ("a.py", "b.py"):
        desk.open(path, source)
    desk.type("a.py", "size", "count")
    desk.accept_all()
    assert (desk.text("a.py"), desk.text("b.py")) == (source.replace("size", "count"), source)
