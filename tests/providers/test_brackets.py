import pytest
from support.desk import Desk


@pytest.fixture(params=["\n", "\r\n"])
def opened(request):
    """Type an opener between two texts, and return what one suggestion makes of the second."""

    def opened(path, *texts):
        above, opener, below = (text.replace("\n", request.param) for text in texts)
        desk = Desk()
        desk.open(path, above + below)
        for offset, key in enumerate(opener.splitlines()[0], len(above)):
            if offset == len(above):
                desk[path].replace(offset, offset, request.param)
            desk[path].replace(offset, offset, key)
        if suggestion := desk.ask():
            desk.session.accept(suggestion)
        return desk.text(path).removeprefix(above + opener).replace(request.param, "\n")

    return opened


def test_python_indents_a_whole_statement_but_not_its_strings(opened):
    below = '  save(\n    """a\nb""",\n  )\n  done()\n'
    expected = '    save(\n      """a\nb""",\n    )\n  done()\n'
    assert opened("a.py", "def f():\n", "  with lock:\n", below) == expected


def test_the_block_takes_in_the_uses_of_what_it_declares(opened):
    below = "  const a = load()\n  log(1)\n  save(a)\n  done()\n}\n"
    expected = "    const a = load()\n    log(1)\n    save(a)\n  }\n  done()\n}\n"
    assert opened("a.ts", "function f() {\n", "  try {\n", below) == expected


def test_the_block_takes_in_the_uses_of_what_it_tests(opened):
    below = "\tc.Flush()\n\tc.Close()\n\tdone()\n}\n"
    expected = "\t\tc.Flush()\n\t\tc.Close()\n\t}\n\tdone()\n}\n"
    assert opened("a.go", "package a\n\nfunc f() {\n", "\tif c != nil {\n", below) == expected


def test_an_indented_body_gets_only_its_closer(opened):
    below = "        a();\n        b();\n\n    c();\n}\n"
    expected = "        a();\n        b();\n    }\n\n    c();\n}\n"
    assert opened("a.rs", "fn f() {\n", "    if ready {\n", below) == expected


@pytest.mark.parametrize("below", ["}\n", "\n  a()\n}\n", "    a()\n  }\n}\n"])
def test_a_block_that_is_new_or_closed_is_left_alone(opened, below):
    assert opened("a.js", "function f() {\n", "  if (x) {\n", below) == below
