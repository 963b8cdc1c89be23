import pytest
from support.desk import Desk

from reactor.nes import Proposal, Provider
from reactor.providers.predictor.examples import examples_in
from reactor.providers.predictor.renames import follow_renames
from reactor.workspace import syntax_of

_LAST = []


def propose_renames(request):
    _LAST[:] = [request]
    for found in follow_renames(request, examples_in(request)):
        yield Proposal(found.uri, found.edit, confidence=found.confidence)


RENAMES = Provider("renames", propose_renames, rebase=False)


def trees_held():
    return sum(bool(syntax_of(document).parse_number) for document in _LAST[0].documents.values())


def test_a_very_common_name_is_followed_from_the_cursor_and_found_in_full_when_all_are_wanted():
    desk = Desk()
    desk.open("a.py", "def tick():\n    pass\n" + "tick()\n" * 2_500)
    desk.type("a.py", "def tick", "def tock")
    assert desk.ask().explanation.startswith("rename tick to tock")
    assert len([found for found in desk.ask_all() if found.confidence > 0.95]) == 2_500


def test_a_rename_goes_on_through_more_documents_than_one_request_looks_at():
    desk = Desk()
    desk.open("clock.py", "def tick():\n    pass\n")
    users = [f"user{n}.py" for n in range(30)]
    for path in users:
        desk.open(path, "from clock import tick\n\ntick()\n")
    desk.type("clock.py", "tick", "tock")
    desk.accept_all()
    assert {desk.text(path) for path in users} == {"from clock import tock\n\ntock()\n"}


def test_a_file_too_large_for_a_request_is_parsed_only_when_all_edits_are_wanted():
    desk = Desk(providers=[RENAMES])
    desk.open("a.py", "def tick():\n    pass\ntick()\n" + "x = f(1, 2)\n" * 20_000)
    desk.type("a.py", "def tick", "def tock")
    assert desk.ask() is None
    assert trees_held() == 0
    assert len(desk.ask_all()) == 1


def test_a_local_variable_is_followed_however_often_other_functions_use_its_name():
    desk = Desk(providers=[RENAMES])
    others = "def g():\n    item = 1\n    return item\n" * 900
    desk.open("a.py", "def f():\n    item = 2\n    return item\n" + others)
    desk.type("a.py", "item = 2", "entry = 2")
    desk.accept_all()
    assert desk.text("a.py") == "def f():\n    entry = 2\n    return entry\n" + others


@pytest.mark.parametrize(
    ("path", "head", "block", "old"),
    [
        (
            "a.py",
            "",
            "def f§(n):\n    total = g(n)\n    print(total)\n    return total\n\n",
            "total",
        ),
        ("a.py", "", "def f§(rows):\n    n = g(rows)\n    print(rows)\n    return n\n\n", "rows"),
        ("a.py", "", "class C§:\n  size = 1\n  def f(self):\n    return self.size\n\n", "size"),
        ("a.ts", "", "function f§() {\n  const total = 1;\n  return total;\n}\n\n", "total"),
        ("a.go", "package a\n", "func f§() int {\n\ttotal := 1\n\treturn total\n}\n\n", "total"),
    ],
)
def test_a_rename_is_followed_in_ten_thousand_lines_that_all_look_alike(path, head, block, old):
    blocks = [block.replace("§", str(n)) for n in range(2_000)]
    desk = Desk(providers=[RENAMES])
    desk.open(path, head + "".join(blocks))
    desk.type(path, blocks[700], blocks[700].replace(old, "amount", 1))
    desk.accept_all()
    blocks[700] = blocks[700].replace(old, "amount")
    assert desk.text(path) == head + "".join(blocks)


def test_few_of_the_documents_that_share_a_word_are_parsed():
    desk = Desk(providers=[RENAMES])
    source = "class A:\n    size = 1\n    def f(self):\n        return self.size\n"
    for n in range(100):
        desk.open(f"m{n}.py", source + f"# {'.' * 65_000}\n")
    desk.type("m0.py", "size = 1", "count = 1")
    assert len(desk.accept_all()) == 1
    assert trees_held() <= 3


def test_old_trees_are_released_as_the_user_moves_on():
    desk = Desk(providers=[RENAMES])
    for n in range(30):
        desk.open(f"m{n}.py", f"def f():\n    a{n} = 1\n    return a{n}\n# {'.' * 150_000}\n")
        desk.type(f"m{n}.py", f"a{n} =", f"b{n} =")
        assert len(desk.accept_all()) == 1
    assert trees_held() <= 10


def test_a_rename_tells_the_ranker_where_it_began():
    found = []

    def record(request):
        found[:] = follow_renames(request, examples_in(request))
        return iter(())

    for old, new, at_declaration in [("a = 1", "b = 1", 1), ("g(a)", "g(b)", 0)]:
        desk = Desk(providers=[Provider("renames", record)])
        desk.open("a.py", "def f():\n    a = 1\n    g(a)\n")
        desk.type("a.py", old, new)
        desk.ask()
        assert [c.evidence["begun_at_declaration"] for c in found] == [at_declaration]


@pytest.mark.parametrize(("begun", "lasts"), [("total =", True), ("g(total", False)])
def test_only_a_rename_begun_at_its_declaration_outlasts_other_edits(begun, lasts):
    desk = Desk(providers=[RENAMES])
    desk.open("a.py", "def f():\n    total = 1\n    g(total)\n" + "\nh()\n" * 5)
    desk.type("a.py", begun, begun.replace("total", "amount"))
    for n in range(5):
        desk.type("a.py", "h()", f"h({n})")
    assert (desk.ask() is not None) == lasts
    assert desk.ask_all()


def test_a_document_with_a_type_of_its_own_is_not_parsed_for_methods_of_its_namesake():
    desk = Desk(providers=[RENAMES])
    source = (
        "struct List {}\nimpl List {\n    fn size(&self) {}\n    fn f(&self) { self.§(); }\n}\n"
    )
    desk.open("b.rs", source.replace("§", "size"))
    desk.open("a.rs", source.replace("§", "only_here") + "impl List { fn only_here(&self) {} }\n")
    desk.type("a.rs", "fn only_here", "fn size")
    desk.ask()
    assert trees_held() == 1
