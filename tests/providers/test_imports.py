import pytest
from support.desk import Desk

AS_SAVED = {
    "clean": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
}


@pytest.fixture(params=AS_SAVED)
def check(request):
    """Turn `old` into `new` below a header, press Tab, and compare the header."""
    saved = AS_SAVED[request.param]

    def check(path, header, old, new, expected=None, others=None):
        desk = Desk()
        for other, text in (others or {}).items():
            desk.open(other, saved(text))
        desk.session.open(f"file:///project/{path}", saved(header + old))
        desk.type(path, *(saved(text).lstrip("\ufeff") for text in (old, new)))
        desk.accept_all()
        assert desk.text(path) == saved((header if expected is None else expected) + new)

    return check


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("from m import a, gone, z\n\n", "from m import a, z\n\n"),
        ("from m import (\n    a,\n    gone,\n)\n\n", "from m import (\n    a,\n)\n\n"),
        (
            "from m import (\n    a,  # why\n    gone,\n)\n",
            "from m import (\n    a,  # why\n)\n",
        ),
        ("import a\n\nfrom m import x as gone\n\n\n", "import a\n\n\n"),
        ("import gone.inner\n\n", ""),
        ("import gone  # noqa\n\n", None),
        ("import gone\n\n__all__ = ['gone']\n", None),
        ("if a:\n    import gone\n", None),
    ],
)
def test_python_drops_an_import_with_its_last_use(check, header, expected):
    check("app.py", header, "run(1, gone)\n", "run(1)\n", expected)


def test_a_package_keeps_what_it_may_pass_on(check):
    check("app/__init__.py", "from m import gone\n\n", "run(1, gone)\n", "run(1)\n")


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("import os\nimport sys\n\n", "import os\nimport re\nimport sys\n\n"),
        ("import attrs\n\n", "import re\n\nimport attrs\n\n"),
        ('"""Doc."""\n\n', '"""Doc."""\n\nimport re\n\n'),
        ("", "import re\n\n"),
        ("re = load()\n", None),
    ],
)
def test_python_imports_a_standard_module(check, header, expected):
    check("app.py", header, "run(1)\n", "run(1, re.I)\n", expected)


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("from ..cart import MAX, add\n\n", "from ..cart import MAX, Cart, add\n\n"),
        ("from .x import y\n\n", "from ..cart import Cart\nfrom .x import y\n\n"),
        ("from shop.tax import y\n\n", "from shop.cart import Cart\nfrom shop.tax import y\n\n"),
        (
            f"from ..cart import {'a' * 30}, {'b' * 35}\n\n",
            f"from ..cart import (\n    Cart,\n    {'a' * 30},\n    {'b' * 35},\n)\n\n",
        ),
    ],
)
def test_python_imports_what_a_sibling_does(check, header, expected):
    others = {"shop/pay.py": "from .cart import Cart\n"}
    check("shop/web/view.py", header, "run(1)\n", "run(1, Cart())\n", expected, others)


def test_one_name_takes_the_place_of_another(check):
    old, new = "x: List[int] = f()\n", "x: Sequence[int] = f()\n"
    check("a.py", "from typing import List\n\n", old, new, "from typing import Sequence\n\n")


@pytest.mark.parametrize("typed", ["x = re", "x = Path", "# re.I", "x = 're.I'", "x = a.re.I"])
def test_half_typed_names_and_prose_import_nothing(check, typed):
    check("app.py", "import os\n\n", "run(os)\n\n", f"run(os)\n{typed}\n")


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("import { a, gone } from 'm'\n", "import { a } from 'm'\n"),
        ("import gone, {a} from 'm';\n", "import {a} from 'm';\n"),
        ("import a, { gone } from 'm'\n", "import a from 'm'\n"),
        ("import {\n  a,\n  gone\n} from 'm'\n", "import {\n  a\n} from 'm'\n"),
        ("'use strict'\n\nconst gone = require('m')\n\n", "'use strict'\n\n"),
        ("const { a, b: gone } = require('m')\n", "const { a } = require('m')\n"),
    ],
)
def test_javascript_drops_an_import_with_its_last_use(check, header, expected):
    check("app.js", header, "run(1, gone)\n", "run(1)\n", expected)


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("import { a, z } from '../lib/sum'\n", "import { a, sum, z } from '../lib/sum'\n"),
        ('import {a} from "x";\n', 'import {a} from "x";\nimport {sum} from "../lib/sum";\n'),
        (
            "import a from './a.js'\n",
            "import { sum } from '../lib/sum.js'\nimport a from './a.js'\n",
        ),
        (
            "const a = require('a')\n",
            "const a = require('a')\nconst { sum } = require('../lib/sum')\n",
        ),
    ],
)
def test_javascript_imports_an_export_in_the_style_of_the_file(check, header, expected):
    others = {"lib/sum.js": "export function sum() {}\n"}
    check("web/app.js", header, "run(1)\n", "run(1, sum())\n", expected, others)


def test_typescript_imports_a_type_as_one(check):
    header = "import type { A } from './a'\n"
    expected = header + "import type { Cart } from './cart'\n"
    others = {"cart.ts": "export class Cart {}\n"}
    check("app.ts", header, "let x = f()\n", "let x: Cart[] = f()\n", expected, others)


def go(*specs):
    lines = "".join(f'\t"{spec}"\n' if spec else "\n" for spec in specs)
    return f"package a\n\nimport (\n{lines})\n\n"


GO_HEADERS = [
    (go("fmt", "time"), go("fmt", "os", "time")),
    (go("x.io/y"), go("os", "", "x.io/y")),
    ("package a\n\n", 'package a\n\nimport "os"\n\n'),
]


@pytest.mark.parametrize(
    ("without", "with_os"), [*GO_HEADERS, ('package a\n\nimport "fmt"\n\n', go("fmt", "os"))]
)
def test_go_imports_a_package(check, without, with_os):
    check("a.go", without, "var x = f(1)\n", "var x = f(1, os.Args)\n", with_os)


@pytest.mark.parametrize(("without", "with_os"), [*GO_HEADERS, ("package a\n\n", go("os"))])
def test_go_drops_a_package(check, without, with_os):
    check("a.go", with_os, "var x = f(1, os.Args)\n", "var x = f(1)\n", without)


def test_go_knows_a_package_by_its_name_and_not_its_version(check):
    others = {"b/b.go": go("x.io/yaml/v3")}
    expected = go("os", "", "x.io/yaml/v3")
    check("a.go", go("os"), "var x = f(1)\n", "var x = f(1, yaml.Map)\n", expected, others)


@pytest.mark.parametrize(
    ("without", "with_arc"),
    [
        (
            "use std::{\n    io::{Read, Write},\n    sync::Mutex,\n};\n",
            "use std::{\n    io::{Read, Write},\n    sync::{Arc, Mutex},\n};\n",
        ),
        ("use std::sync::Mutex;\n\n", "use std::sync::{Arc, Mutex};\n\n"),
        (
            "use std::fs;\n\nuse crate::a;\n\n",
            "use std::fs;\nuse std::sync::Arc;\n\nuse crate::a;\n\n",
        ),
    ],
)
def test_rust_follows_both_ways(check, without, with_arc):
    plain, shared = "fn f() { g(1); }\n", "fn f() { g(1, Arc::new(2)); }\n"
    check("src/a.rs", without, plain, shared, with_arc)
    check("src/a.rs", with_arc, shared, plain, without)


def test_java_follows_both_ways(check):
    without = "package a;\n\nimport java.util.Map;\n\n"
    with_list = "package a;\n\nimport java.util.List;\nimport java.util.Map;\n\n"
    plain, listed = "class A { int x = f(1); }\n", "class A { int x = f(1, List.of()); }\n"
    check("a/A.java", without, plain, listed, with_list)
    check("a/A.java", with_list, listed, plain, without)


def test_a_star_already_brings_the_name(check):
    plain, listed = "class A { int x = f(1); }\n", "class A { int x = f(1, List.of()); }\n"
    check("A.java", "import java.util.*;\n\n", plain, listed)


def test_a_test_imports_the_package_by_its_name(check):
    header, others = "from .util import a\n\n", {"shop/cart.py": "class Cart: ...\n"}
    expected = "from shop.cart import Cart\n\n" + header
    check("tests/test_a.py", header, "run(1)\n", "run(1, Cart())\n", expected, others)


def test_a_long_block_takes_its_imports_with_it(check):
    block = "".join(f"step_{n}(os.sep)\n" for n in range(300))
    check("a.py", "import os\nimport sys\n\n", f"{block}go(sys)\n", "go(sys)\n", "import sys\n\n")
