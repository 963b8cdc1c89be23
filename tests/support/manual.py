"""Loads the settings that docs/models.md shows."""

import re
from pathlib import Path

from reactor.configuration import load_settings

_PAGE = (Path(__file__).parents[2] / "docs" / "models.md").read_text(encoding="utf-8")
TOML_BLOCKS = re.findall(r"```toml\n(.*?)```", _PAGE, re.DOTALL)


def documented_model(word, user_settings):
    """Returns the `next_edit` of the one block with `word`. The caller must change its URL."""
    [block] = [each for each in TOML_BLOCKS if word in each]
    user_settings.write_text(block)
    return load_settings().next_edit
