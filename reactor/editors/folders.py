"""Locates the user's folders, and the plug-ins that come with reactor."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).parent


def user_folder(variable: str, default: str) -> Path:
    """Returns the folder that the variable names, or else `default` in the home folder."""
    folder = Path(os.environ.get(variable, ""))
    return folder if folder.is_absolute() else Path.home() / default


def plugin_source(editor: str) -> Path:
    """Returns a plug-in's folder, which is in the wheel or, if that is editable, in the clone."""
    packed = _PACKAGE / "plugins" / editor
    return packed if packed.is_dir() else _PACKAGE.parents[1] / "examples/editors" / editor
