import pytest
from support.renaming import check

ACROSS_FILES = {
    "every way to import": {
        "shop/__init__.py": """
            from .cart import !total
            __all__ = ["!total", "total_due"]
        """,
        "shop/cart.py": "def «total→amount»(): ...\n",
        "shop/web/view.py": "from ..cart import !total as t\nfrom .. import cart\ncart.!total(t)\n",
        "direct.py": "from shop import !total\n!total()\n",
        "dotted.py": "import shop.cart\nshop.cart.!total(total)\n",
        "aliased.py": "import shop.cart as c\nc.!total()\n",
        "starred.py": "from shop.cart import *\n!total()\n",
        "unrelated.py": "from maths import total\nimport maths\ntotal(maths.total)\n",
        "other.js": "total()\n",
    },
    "a source folder, and a module named like another": {
        "src/my%20app/app/__init__.py": "",
        "src/my%20app/app/types.py": "class «Member→Person»: ...\n",
        "tests/test_app.py": "from app.types import !Member\n",
        "tests/test_other.py": "from types import Member\n",
    },
    "a package of the same name in a sibling project": {
        "one/app/util.py": "def «load→fetch»(): ...\n",
        "one/app/main.py": "from app.util import !load\n",
        "one/tests/app/test_util.py": "from app.util import !load\n",
        "two/app/main.py": "from app.util import load\n",
        "two/run.py": "from app.util import load\n",
    },
    "tests that mirror the package": {
        "src/app/util.py": "def «load→fetch»(): ...\n",
        "tests/app/test_util.py": "from app.util import !load\n",
    },
    "two packages that are equally near": {
        "one/app/util.py": "def «load→fetch»(): ...\n",
        "two/app/util.py": "def load(): ...\n",
        "tools/run.py": "from app.util import load\n",
    },
    "an import changed to another name that exists": {
        "lib.py": "def first(): ...\ndef second(): ...\n",
        "a.py": "from lib import «first→second»\n?first()\n",
        "b.py": "from lib import first\nfirst()\n",
    },
    "a rename begun at an import": {
        "lib.py": "def ?first(): ...\n",
        "a.py": "from lib import «first→second»\n!first()\n",
        "b.py": "from lib import ?first\n",
    },
    "keywords at imported calls": {
        "lib.py": "def pad(«size→width»): ...\n",
        "a.py": "import lib\nfrom lib import pad as p\nlib.pad(!size=1), p(!size=2), q(size=3)\n",
    },
    "imports that go in a circle": {
        "a.py": "from b import *\nfrom b import «x→y»\n?x\n",
        "b.py": "from a import *\n?x\n",
    },
}


@pytest.mark.parametrize("story", ACROSS_FILES)
def test_across_files(story):
    check(ACROSS_FILES[story])
