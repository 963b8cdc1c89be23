import pytest
from support.renaming import check

IN_ONE_FILE = {
    "a local and nothing that only looks like it": """
        def tally(rows, box):
            «count→seen» = 0
            for row in rows:
                !count += row.count + box.get("count", count=1)  # count them
            return f"{!count} of {!count:>{!count}}", count_all, recount
        def other():
            count = 1
            return count
    """,
    "a function, above and below": """
        def first(): return !load()
        def «load→fetch»(): return !load
        def second(load): return load()
    """,
    "a parameter and its keywords": """
        size = 1
        def pad(text, «size→width»=size):
            return crop(text, size=!size)
        def crop(text, size): ...
        pad("", !size=size)
    """,
    "keywords of constructors, through subclasses": """
        class Box:
            def __init__(self, «size→width»):
                self.size = !size
            @classmethod
            def unit(cls): return cls(!size=1)
        class Crate(Box): ...
        Crate(!size=2), dict(size=3)
    """,
    "a field of a dataclass": """
        @dataclass
        class Box:
            «size→width»: int
            def area(self): return self.!size * size
        Box(!size=2)
    """,
    "a class body is not seen from its methods": """
        «limit→cap» = 1
        class Queue:
            limit = !limit
            twice = limit * 2
            def fill(self, n=limit):
                return !limit
    """,
    "a comprehension's own variable": """
        def f(«item→thing»):
            return [item for item in !item if item], [!item for _ in ()]
    """,
    "a walrus leaves its comprehension": """
        def f(rows):
            any((«hit→found» := row) for row in rows)
            return !hit
    """,
    "global": """
        «hits→calls» = 0
        def bump():
            global !hits
            !hits = !hits + 1
        def shadow():
            hits = 2
    """,
    "nonlocal": """
        def outer():
            «n→depth» = 0
            def inner():
                nonlocal !n
                !n = 1
            return lambda n: n
    """,
    "patterns": """
        def f(«rest→tail», point):
            def unpacks(): (a, *rest) = 1, 2; return rest
            def opens():
                with a as (b, rest): return rest
            def catches():
                try: ...
                except E as rest: return rest
            def matches():
                match point:
                    case Point(rest=[rest]): return rest
            return !rest
    """,
    "reassigned after a read that is now broken": """
        def f(«path→target»):
            if !path is None:
                !path = "."
            return !path
    """,
    "reassigned before any read": """
        def f(flag):
            «mode→kind» = 1
            if flag:
                ?mode = 2
            return ?mode
    """,
    "one variable split in two": """
        def f():
            «row→head» = 1
            print(«row→head»)
            row = 2
            print(row)
    """,
    "a copy of a function gets its own name": """
        def «load→fetch»(): ...
        def main(): load()
        def load(): ...
    """,
    "a copy of an attribute gets its own name": """
        class Box:
            def __init__(self):
                self.size = 0
                self.«size→width» = 0
            def area(self): return self.size
    """,
    "a property and its setter": """
        class Box:
            @property
            def «size→width»(self): ...
            @!size.setter
            def !size(self, value): ...
    """,
    "an alias keeps the old name alive": """
        def «load→fetch»(): ...
        load = fetch
        load()
    """,
    "a builtin captures the rest": """
        def f(«id→key»):
            return !id
        id(f)
    """,
    "annotations in quotes": """
        class «Node→Leaf»:
            def copy(self, kind: Literal["Node"]) -> "list[!Node]":
                print("Node")
            parent: typing.Optional["!Node"]
    """,
    "quoted types outside annotations": """
        class «Node→Leaf»: ...
        Tree = Union["!Node", typing.Dict[str, "!Node"], Literal["Node"]]
        Visit = Callable[["!Node"], list["!Node"]]
        Kids: TypeAlias = "list[!Node]"
        T = TypeVar("T", bound="!Node")
        U = typing.TypeVar("U", "!Node", str)
        class Forest(Base["!Node"], BASES["Node"]): ...
        def f(visit: Callable[["!Node"], None], row):
            cast("!Node", row), typing.cast(str, "Node"), row.cast("Node")
            return row["Node"], row.dict["Node"], ["Node"]
    """,
    "onto a variable declared below": """
        def f(items):
            «total→x» = sum(items)
            x = 1
            return ~total + x
    """,
    "onto a variable declared above": """
        def f(x):
            «total→x» = 1
            return ~total + x
    """,
    "onto a parameter on the same line": """
        def f(«total→x», x):
            return ~total + x
    """,
    "onto another function": """
        def «load→fetch»(): ...
        def fetch(): ...
        ~load()
    """,
    "onto another method": """
        class Box:
            def «get_size→get_area»(self): ...
            def get_area(self): return self.~get_size()
    """,
    "onto an outer name that is used here": """
        x = 1
        def f():
            «total→x» = 2
            return ~total + x
    """,
    "onto a builtin that is used here": """
        def f(items):
            «total→sum» = sum(items)
            return ~total
    """,
    "onto an outer name that is not used here": """
        x = 1
        def f():
            «total→x» = 2
            return «total→x», (
                !total)
    """,
    "a rename begun at a use": """
        def f():
            ?total = 1
            print(«total→amount»)
            return ?total
    """,
    "a use changed to another variable": """
        right = 2
        def f(left):
            print(«left→right»)
            return left
    """,
    "a use changed to a builtin": """
        def f(kind):
            print(«kind→str»)
            return kind
    """,
    "a name that is thrown away": """
        for «i→_» in rows:
            print(i)
    """,
    "an attribute": """
        class Cart:
            def __init__(self):
                self.«items→lines» = []
            def clear(self):
                self.!items = []
        class Basket(Cart):
            def first(self): return self.!items[0]
        class Shelf:
            def __init__(self): self.items = []
        def count(cart: Cart, shelf: Shelf, thing):
            cart.!items
            shelf.items
            thing.items
    """,
    "a method, its overrides and unknown receivers": """
        import os
        class Shape:
            def «get_size→measure»(self): ...
        class Square(Shape):
            def !get_size(self):
                return super().!get_size()
        def f(thing):
            os.get_size()
            "".get_size(), dict.get_size()
            return thing.?get_size()
    """,
    "a use changed to another attribute": """
        class Span:
            def __init__(self): self.start, self.end = 0, 1
            def a(self): return self.«start→end»
            def b(self): return self.start
    """,
    "a docstring": '''
        def pad(«size→width»):
            """Pad to a ~size.

            :param ?size: In columns.
            """
        def crop():
            """Ignores `size`."""
    ''',
    "an error elsewhere": """
        def f(«a→b»):
            return !a
        def g(:
    """,
}


@pytest.mark.parametrize("story", IN_ONE_FILE)
def test_in_one_file(story):
    check({"main.py": IN_ONE_FILE[story]})


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
@pytest.mark.parametrize("story", ["global", "a docstring"])
def test_line_ends_make_no_difference(story, line_end):
    check({"main.py": IN_ONE_FILE[story]}, line_end)


def test_a_bom_and_accents_shift_nothing():
    check({"main.py": "\ufeffdef f(«año→época»):\n\tprint('🙂', !año, años, aço)"})


def test_a_declaration_that_does_not_parse_is_still_followed():
    check({"main.py": "def «load→fetch»(path,\nclass\nprint(?load)\n"})


def test_deep_nesting_gets_an_answer_where_it_can():
    check({"main.py": f"«x→y» = 1\n{'(' * 5000}x{')' * 5000}\n!x\n"})


def test_a_long_chain_of_assignments_is_not_followed_to_its_end():
    chain = "".join(f"v{n + 1} = v{n}\n" for n in range(2000))
    check({"main.py": f"class A:\n  «max_size→cap» = 1\nv0 = A()\n{chain}v2000.?max_size\n"})
