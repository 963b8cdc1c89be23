"""The example for Helix, which users copy by hand."""

import tomllib
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples/editors/helix"


def test_the_example_starts_reactor_first_and_shows_its_hints():
    languages, config = (
        tomllib.loads((EXAMPLE / name).read_text(encoding="utf-8"))
        for name in ("languages.toml", "config.toml")
    )
    assert languages["language-server"]["reactor"] == {"command": "reactor", "args": ["lsp"]}
    assert {each["language-servers"][0] for each in languages["language"]} == {"reactor"}
    assert config["editor"]["end-of-line-diagnostics"] == "hint"
