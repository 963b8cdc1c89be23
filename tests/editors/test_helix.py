"""The manual's Helix configuration is the one in the examples."""

import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_manual_gives_the_example_files():
    manual = (ROOT / "docs/helix.md").read_text(encoding="utf-8")
    blocks = map(tomllib.loads, re.findall(r"```toml\n(.*?)```", manual, re.DOTALL))
    for name in ("languages.toml", "config.toml"):
        example = (ROOT / "examples/editors/helix" / name).read_text(encoding="utf-8")
        assert next(blocks) == tomllib.loads(example)
