"""Only what is plainly a rename is sure enough to be applied unseen."""

import pytest
from support.desk import Desk
from support.renaming import RENAMES

from reactor.providers.predictor.rule import PROVEN

CART = """\
from maths import floor

class Cart:
    def __init__(self):
        self.rows = []

    def first(self):
        return self.rows[0]

def price(items):
    check(items)
    total = sum(items)
    check(items)
    print(total)
    log(total)
    check(items)
    show(total, 1)
    check(items)
    return floor(total)

def other():
    return 1
"""
RENAME = ("total =", "amount =")
REWRITE_BESIDE_IT = ("check(items)\n    amount", "items = items or []\n    amount")
TWO_USES = [("print(total", "print(amount"), ("log(total", "log(amount")]


def are_sure(edits, source=CART, path="a.py"):
    desk = Desk(providers=[RENAMES])
    desk.open(path, source)
    for old, new in edits:
        desk.type(path, old, new)
    return {each.confidence == PROVEN for each in desk.ask_all()}


SURE = {
    "a rename alone": [RENAME],
    "with other work elsewhere": [("return 1", "return f(1)"), RENAME],
    "beside another rename": [("check(items)\n    total", "verify(items)\n    total"), RENAME],
    "amid a rewrite, once two uses have followed": [RENAME, REWRITE_BESIDE_IT, *TWO_USES],
    "after a new use of the old name": [
        ("    return floor", "    g(total)\n    return floor"),
        RENAME,
    ],
}
LIKELY = {
    "amid a rewrite": [RENAME, REWRITE_BESIDE_IT],
    "a use was rewritten without it": [RENAME, ("show(total, 1)", "show(1)")],
    "the old name is written again": [
        RENAME,
        *TWO_USES,
        ("    return floor", "    g(total)\n    return floor"),
    ],
    "another name from a module out of sight": [("import floor", "import ceil")],
    "an attribute makes way for a property": [("self.rows =", "self._rows =")],
    "a variable is marked as unused": [("total =", "_total =")],
}


@pytest.mark.parametrize("story", SURE)
def test_a_plain_rename_is_sure(story):
    assert are_sure(SURE[story]) == {True}


@pytest.mark.parametrize("story", LIKELY)
def test_what_may_be_another_change_is_offered_and_not_sure(story):
    assert are_sure(LIKELY[story]) == {False}


def test_one_package_in_place_of_another_is_not_sure():
    source = 'package a\n\nimport "bufio"\n\nvar e = bufio.ErrBufferFull\n'
    assert are_sure([("bufio", "bytes")], source, "a.go") == {False}


def test_naming_a_blank_variable_renames_no_other_blank():
    source = "def f(rows):\n    for _ in rows:\n        g()\n    _ = h()\n"
    assert are_sure([("for _", "for row")], source) == set()


def test_a_function_that_is_made_private_is_sure():
    assert are_sure([("def load", "def _load")], "def load(): ...\n\nload()\n") == {True}
