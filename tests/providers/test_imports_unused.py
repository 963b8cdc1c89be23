import pytest
from support.desk import Desk


def after_dropping(path, text, others=()):
    desk = Desk()
    for other, source in others:
        desk.open(other, source)
    desk.open(path, text)
    old = next(call for call in ("(1, gone)", "(1, _gone)") if call in text)
    desk.type(path, old, "(1)")
    desk.accept_all()
    return desk.text(path).replace("(1)", old)


@pytest.mark.parametrize(
    ("path", "above", "declaration", "below"),
    [
        ("a.py", "def f():\n", "    gone = 2\n", "    g(1, gone)\n\n\ndef h(gone): ...\n"),
        ("a.py", "A = 0\n\n\n", "# Why.\ndef _gone():\n    pass\n\n\n", "g(1, _gone)\n"),
        ("a.ts", "function f() {\n", "  const gone = {\n    a: 2,\n  }\n\n", "  g(1, gone)\n}\n"),
        ("a.js", "", "function gone() {}\n\n", "g(1, gone)\n"),
        ("a.go", "package a\n\nfunc f() {\n", "\tgone := h.size\n", "\tg(1, gone)\n}\n"),
        ("a.go", "package a\n\n", "const gone = 2\n\n", "var x = g(1, gone)\n"),
        ("a.rs", "fn f() {\n", "    let gone = 2;\n", "    g(1, gone);\n}\n"),
        ("A.java", "class A {\n", "  private int gone = 2;\n", "  int x = g(1, gone);\n}\n"),
    ],
)
def test_a_declaration_goes_with_its_last_use(path, above, declaration, below):
    assert after_dropping(path, above + declaration + below) == above + below


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "gone = 2\ng(1, gone)\n"),
        ("a.py", "def f():\n    gone = 2\n    g(1, gone)\n    return gone\n"),
        ("a.py", "@hook\ndef _gone(): ...\ng(1, _gone)\n"),
        ("a.js", "export const gone = 2\ng(1, gone)\n"),
        ("a.js", "const gone = 2, kept = 3\ng(1, gone)\n"),
        ("a.go", "package a\n\nfunc f() {\n\tgone, err := h()\n\tg(1, gone)\n}\n"),
    ],
)
def test_what_may_still_be_needed_stays(path, text):
    assert after_dropping(path, text) == text


def test_the_rest_of_a_package_counts():
    text = "package a\n\nconst gone = 2\n\nvar x = g(1, gone)\n"
    assert after_dropping("a.go", text, [("b.go", "package a\n\nvar y = gone\n")]) == text


def test_a_call_does_not_go_with_its_unused_result():
    desk = Desk()
    desk.open("a.py", "def pay(card):\n    receipt = card.charge()\n    show(1, receipt)\n")
    desk.type("a.py", "1, receipt", "1")
    desk.accept_all()
    assert "card.charge()" in desk.text("a.py")


def test_an_import_is_still_offered_after_a_few_other_edits():
    desk = Desk()
    desk.open("a.py", "import os\n\nred = 1\n\nblue = 'b'\n\nhome = os.getcwd()\n")
    for old, new in (("os.getcwd()", "'/'"), ("= 1", "= 2"), ("'b'", "'navy'")):
        desk.type("a.py", old, new)
    desk.accept_all()
    assert "import os" not in desk.text("a.py")
