import pytest
from support.desk import Desk

SOURCE = """\
def f(items):
    total = sum(items)
    print("sum", total)
    x = total + 1
    return total
"""


def begun(source=SOURCE):
    desk = Desk()
    desk.open("a.py", source)
    desk.type("a.py", "total", "amount")
    return desk


@pytest.mark.parametrize("names", [["price"], ["net_amount"], ["price", "cost"]])
def test_a_change_of_mind_leads_to_the_newest_name(names):
    desk = begun()
    for old, new in zip(["amount", *names], names, strict=False):
        assert desk.session.accept(desk.ask())
        desk.type("a.py", old, new)
    desk.accept_all()
    assert desk.text("a.py") == SOURCE.replace("total", names[-1])


def test_a_rename_that_was_taken_back_is_not_offered_again():
    desk = begun()
    assert desk.session.accept(desk.ask())
    desk.type("a.py", "amount", "total")
    assert not [each for each in desk.ask_all() if "to amount" in each.explanation]


def test_a_deleted_declaration_hands_nothing_to_the_next_line():
    desk = begun("total = 1\nother = 2\nprint(total)\nprint(total)\n")
    assert desk.session.accept(desk.ask())
    desk["a.py"].replace(0, len("amount = 1\n"), "")
    assert not [each for each in desk.ask_all() if "other" in each.explanation]


def test_many_accepted_assignments_are_no_clash():
    source = "def f():\n    total = 0\n" + "    total = g(total)\n" * 30
    desk = begun(source)
    desk.accept_all()
    assert desk.text("a.py") == source.replace("total", "amount")


@pytest.mark.parametrize(
    "lay_out",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("    ", "\t"),
        lambda text: text.replace("    ", "  ").replace("\n", "\r\n\r\n"),
    ],
    ids=["line ends", "indents", "both, and blank lines"],
)
def test_a_rename_outlasts_a_new_layout(lay_out):
    desk = begun()
    desk["a.py"].set_text(lay_out(desk.text("a.py")))
    desk.accept_all()
    assert desk.text("a.py") == lay_out(SOURCE).replace("total", "amount")


@pytest.mark.parametrize("origin", [None, "user"])
@pytest.mark.parametrize(
    "formatted",
    [
        "amount = sum(items, key='a')",
        'amount=sum( items,key="a" )',
        "amount = sum(\n        items,\n        key='a',\n    )",
        "amount = (sum(items,\n        key='a'))",
    ],
)
def test_a_rename_outlasts_a_formatter_that_changes_its_line(formatted, origin):
    desk = begun(SOURCE.replace("total = sum(items)", "total=sum( items,key='a' )"))
    text = desk.text("a.py").replace("amount=sum( items,key='a' )", formatted)
    desk["a.py"].set_text(text, origin=origin)
    assert [each.confidence for each in desk.accept_all()] == [0.99] * 3
    assert desk.text("a.py") == text.replace("total", "amount")
