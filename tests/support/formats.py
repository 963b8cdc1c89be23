"""Checks of stored formats, from the files that earlier releases wrote."""

import json
import re
from pathlib import Path

from hypothesis import strategies as st

FIXTURES = Path(__file__).parents[1] / "fixtures"

_TOKEN = re.compile(rb'"[^"\n]*"|[\w.:+-]+|.', re.DOTALL)
_ODD_TOKENS = [
    *b'0 -1 1e400 NaN nan true null "" [] {} "\\ud800" "\\u0000" " , \0 \xff'.split(),
    *(b"", b"\n", b"\r", b"9" * 30, b"[" * 5_000),
]


@st.composite
def damaged(draw, path):
    """The bytes of a file, with a few tokens replaced by odd ones or by others of its own."""
    tokens = _TOKEN.findall(path.read_bytes())
    chance = draw(st.randoms(use_true_random=True))
    for _ in range(chance.randint(1, 3)):
        tokens[chance.randrange(len(tokens))] = chance.choice(chance.choice([_ODD_TOKENS, tokens]))
    return b"".join(tokens)


def assert_keeps(fixture, today, may_vary):
    """New fields are allowed. Those named in `may_vary` need only keep their type."""

    def compare(old, new, name):
        assert type(new) is type(old), name
        if isinstance(old, dict):
            for key in old:
                compare(old[key], new[key], key)
        elif isinstance(old, list):
            for pair in zip(old, new, strict=True):
                compare(*pair, name)
        elif name not in may_vary:
            assert new == old, name

    compare(json.loads((FIXTURES / fixture).read_bytes()), today, fixture)
