import pytest
from support.desk import Desk

FLOWS = {
    "python": (
        "a.py",
        "int",
        "UUID",
        """
        def find(key: §, limit: int) -> Row:
            return load(key, limit)

        def load(row: §, most: int) -> Row:
            copy: § = row

        def show(user: §, width: int):
            find(user, width)

        def forget(key: §) -> int: ...
        def spell(key: bytes): ...
        """,
    ),
    "python result": (
        "a.py",
        "list[str]",
        "set[str]",
        """
        def tags() -> §: ...

        def all_tags() -> §:
            return tags()

        def lines() -> list[str]: ...
        """,
    ),
    "typescript field": (
        "a.ts",
        "number",
        "bigint",
        """
        class Till {
          private sum: §
          private count: number
          constructor(start: §) {
            this.sum = start
          }
          total(): § {
            return this.sum
          }
        }
        """,
    ),
    "go": (
        "a.go",
        "int",
        "int64",
        """
        package a
        type File struct {
            Size §
            Mode int
        }
        func New(n §, mode int) File { return File{Size: n, Mode: mode} }
        func (f File) Len() § { return f.Size }
        """,
    ),
    "rust": (
        "a.rs",
        "u8",
        "u32",
        """
        fn echo(n: §, times: u8) -> § {
            n
        }
        """,
    ),
    "java": (
        "A.java",
        "int",
        "long",
        """
        class A {
          private § size;
          private int mode;
          § length() { return size; }
          void resize(§ to) { this.size = to; }
        }
        """,
    ),
}


@pytest.mark.parametrize(("path", "old", "new", "source"), FLOWS.values(), ids=FLOWS)
def test_a_type_follows_its_value_and_its_name(path, old, new, source):
    """The user changes the first §, and the others should follow."""
    source = source.replace("\n        ", "\n").lstrip()
    head = source.partition("§")[0]
    desk = Desk()
    desk.open(path, source.replace("§", old))
    desk.type(path, head + old, head + new)
    while typed := [each for each in desk.ask_all() if each.rule == f"retype {old} to {new}"]:
        assert desk.session.accept(typed[0])
    assert desk.text(path) == source.replace("§", new)


def test_a_second_result_does_not_become_the_type_of_a_variable():
    desk = Desk()
    desk.open("a.go", "package a\nfunc parse() int { return 0 }\nvar n int = parse()\n")
    desk.type("a.go", "() int", "() (int, error)")
    assert not [each for each in desk.ask_all() if each.rule.startswith("retype")]
