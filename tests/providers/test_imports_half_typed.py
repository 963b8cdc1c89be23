import logging
from random import Random

import pytest
from support.desk import Desk

SOURCES = {
    "a.py": "import os\nfrom m import (\n    a,\n    b,\n)\n\ndef f(x):\n    if x is None:\n"
    "        return a\n    y = os.sep\n    return x.n(y, b, re.I)\n\ndef g(z):\n    return z.n",
    "a.ts": "import d, { a, b } from './m'\n\nfunction f(x) {\n  if (!x) {\n    return a\n  }\n"
    "  const y = d\n  return x.n(y, b, fs.n)\n}\nfunction g(z) {\n  return z.n\n}",
    "a.go": 'package a\n\nimport (\n\t"os"\n)\n\nfunc f(x *T) {\n\tif x == nil {\n\t\treturn\n\t}\n'
    "\ty := os.Args\n\tx.n(y, io.EOF)\n}\nfunc g(z *T) {\n\tz.n()\n}",
    "a.rs": "use m::{a, b::{c, d}};\n\nfn f() {\nlet y = a;\nif c {\n        d(y, Rc::n);\n}}",
    "A.java": "import m.B;\n\nclass A {\nB f(B x) {\n  if (x == null) {\n      return x;\n    }\n"
    "    Set y = x.n;\n    return y;\n  }\n}",
}


@pytest.mark.parametrize("path", SOURCES)
@pytest.mark.parametrize("seed", range(4))
def test_no_rule_fails_on_code_that_is_cut_and_pasted_at_random(path, seed, caplog):
    chance, source, desk = Random(seed), SOURCES[path], Desk()
    desk.open(path, source)
    with caplog.at_level(logging.ERROR):
        for _ in range(15):
            length = len(desk.text(path))
            start, origin = chance.randint(0, length), chance.randint(0, len(source))
            pasted = chance.choice([source[origin : origin + 30], *source.splitlines(True), ""])
            desk[path].replace(start, min(start + chance.choice([0, 2, 12]), length), pasted)
            desk.wait(5)
            if suggestion := desk.ask():
                desk.session.accept(suggestion)
    assert not caplog.records
