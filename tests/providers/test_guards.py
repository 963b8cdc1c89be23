import pytest
from support.desk import Desk

PYTHON = "    if § is None:\n        return None\n"
BRACED = "  if (!§) return null\n"
GO = "\tif § == nil {\n\t\treturn 0\n\t}\n"


def spread(path, check, source, ending="\n"):
    """`<x>` marks where a check on x belongs. The user types the first."""
    first, *rest = (part.partition(">") for part in ("<>" + source).split("<")[1:])
    head = first[2].replace("\n", ending)
    checks = [check.replace("§", name).replace("\n", ending) for name, _, _ in rest]
    bodies = [body.replace("\n", ending) for _, _, body in rest]
    desk = Desk()
    desk.open(path, head + "".join(bodies))
    desk.type(path, head, head + checks[0])
    desk.accept_all()
    assert desk.text(path) == head + "".join(map(str.__add__, checks, bodies))


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_each_method_checks_its_own_variable_below_its_docstring(ending):
    source = (
        "class A:\n  def a(self, cat):\n<cat>    return cat.age\n\n"
        '  @cached\n  def b(self, dog):\n    """Doc."""\n<dog>    return dog.legs[0]\n'
    )
    spread("a.py", PYTHON, source, ending)


@pytest.mark.parametrize(
    "sibling",
    [
        "def b(dog):\n    return show(dog)\n",
        "def b(dog):\n    return dog and dog.age\n",
        "def b(dog: Dog):\n    return dog.age\n",
        "def b(dog):\n    dog.bark()\n",
    ],
)
def test_a_check_is_not_spread_where_it_is_needless_or_does_not_fit(sibling):
    spread("a.py", PYTHON, f"def a(cat):\n<cat>    return cat.age\n\n\n{sibling}")


def test_typescript_checks_what_its_types_leave_open():
    source = (
        "export function a(cat?: Cat) {\n<cat>  return cat.age\n}\n"
        "export function b(cow: Cow) {\n  return cow.milk()\n}\n"
        "export function c(dog: Dog | null) {\n<dog>  return dog.legs[0]\n}\n"
    )
    spread("a.ts", BRACED, source)


def test_go_checks_interfaces_but_not_values_or_other_results():
    source = (
        "package a\n\ntype Pet interface{ Age() int }\n\n"
        "func A(c *Cat) int {\n<c>\treturn c.age\n}\n\n"
        "func B(p Pet) int {\n<p>\treturn 7 * p.Age()\n}\n\n"
        "func C(d Dog) int {\n\treturn len(d.legs)\n}\n\n"
        'func D(e *Eel) string {\n\treturn "x" + e.name\n}\n'
    )
    spread("a.go", GO, source)


def test_java_names_the_variable_in_its_message():
    check = '    if (§ == null) throw new Missing("§");\n'
    source = (
        "class A {\n  int a(Cat cat) {\n<cat>    return cat.age;\n  }\n"
        "  void b(Dog dog) {\n<dog>    dog.bark();\n  }\n}\n"
    )
    spread("A.java", check, source)


@pytest.mark.parametrize("typed", ["", "        ret", "        return", "        return No"])
def test_a_half_typed_check_is_not_spread(typed):
    desk = Desk()
    desk.open("a.py", "def a(cat):\n\n    return cat.age\n\n\ndef b(dog):\n    return dog.legs\n")
    desk.type("a.py", "(cat):\n", f"(cat):\n    if cat is None:\n{typed}")
    assert not desk.ask()
