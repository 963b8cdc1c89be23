import pytest
from support.renaming import check

IN_ONE_FILE = {
    "a parameter hides a field": """
        class A {
            int size;
            /** @param ?size how many */
            A(int «size→count») { this.size = !size; size(); run(size -> size); }
            int size() { return size; }
        }
    """,
    "a field is not the method of its name": """
        class A {
            int «size→count»;
            int size() { f(!size); int size = this.!size; return size; }
            class B { int g(A a) { return !size + a.!size + a.size() + A.this.!size; } }
        }
    """,
    "a method and its overrides": """
        interface Store { void «load→read»(); }
        class Disk implements Store { public void !load() { } }
        class Gun { void load() { load(); } }
        class Use {
            void f(Store s, Gun g) {
                s.!load(); g.load(); run(Store::!load);
                run(new Store() { public void !load() { } });
            }
        }
    """,
    "a class and its constructors": """
        class «Cart→Basket» { !Cart() { } static !Cart of(List<!Cart> c) { return new !Cart(); } }
    """,
    "a constant of an enum": """
        enum Shape { «ROUND→CIRCLE», FLAT }
        class A { void f(Shape s) { switch (s) { case !ROUND: g(Shape.!ROUND); } } }
    """,
    "a component of a record": """
        record Point(int «x→left») { int f(Point p) { return !x + p.!x(); } }
    """,
    "a pasted method is no rename": """
        class A { void «one→two»() { } void one() { } void f() { one(); } }
    """,
}

ACROSS_FILES = {
    "a package, its tests and its importers": {
        "main/shop/Cart.java": "package a.shop;\npublic class «Cart→Basket» { }",
        "test/shop/Test.java": "package a.shop;\nclass Test { !Cart c; }",
        "main/b/One.java": "package b;\nimport a.shop.!Cart;\nclass One { !Cart c; }",
        "main/b/All.java": "package b;\nimport a.shop.*;\nclass All { !Cart c; }",
        "main/b/Not.java": "package b;\nimport golf.Cart;\nclass Not { Cart c; }",
    },
    "static imports and inherited members": {
        "a/Sums.java": "package a;\npublic class Sums { static int «total→amount»() { } }",
        "a/Sub.java": "package a;\nclass Sub extends Sums { int f(int total) { !total(); } }",
        "b/B.java": "package b;\nimport static a.Sums.!total;\nclass B { int n = !total(); }",
        "b/C.java": "package b;\nimport static a.Sums.*;\nclass C { int n = !total(); }",
    },
    "the default package": {
        "Cart.java": "class «Cart→Basket» { }",
        "Main.java": "class Main { !Cart c; }",
    },
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("story", IN_ONE_FILE)
def test_in_one_file(story, line_end):
    check({"A.java": IN_ONE_FILE[story]}, line_end)


@pytest.mark.parametrize("story", ACROSS_FILES)
def test_across_files(story):
    check(ACROSS_FILES[story])
