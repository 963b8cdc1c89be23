"""Finds a language server's program as a shell would, but never in the current folder.

`shutil.which` and Windows both look in the current folder, which is usually the project's.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path

_IS_WINDOWS = sys.platform == "win32"
_WINDOWS_EXTENSIONS = (".com", ".exe", ".bat", ".cmd")  # Windows starts no others by itself.


def working_folder() -> Path:
    """Returns the folder that servers run in.

    It is not the workspace, where `python -m server` would run a stranger's server.py.
    """
    return Path.home() if Path.home().is_dir() else Path(Path.cwd().anchor)


def find_program(name: str) -> Path | None:
    """Returns the absolute path of a program, given its name on `PATH` or a path to it.

    A relative path starts at the working folder. Relative entries of `PATH` are skipped.
    """
    if _is_a_path(name):
        places = [working_folder() / _expanded(name)]
    else:
        folders = (_expanded(entry.strip('"')) for entry in os.get_exec_path())
        places = [folder / name for folder in folders if folder.is_absolute()]
    files = (file for place in places for file in _with_extensions(place))
    return next(filter(_is_executable, files), None)


def require_program(name: str) -> Path:
    """Returns what `find_program` does, or raises an `OSError` that says where it looked."""
    if found := find_program(name):
        return found
    if _is_a_path(name):
        cause = "there is no executable file at that path (a relative one starts at your home)"
    else:
        cause = "it is not on PATH"
    raise FileNotFoundError(f"it cannot be started: {cause}")


def _is_a_path(name: str) -> bool:
    return Path(name).name != name


def _expanded(path: str) -> Path:
    with suppress(RuntimeError, ValueError):  # There is no such user.
        return Path(path).expanduser()
    return Path(path)


def _is_executable(file: Path) -> bool:
    with suppress(ValueError):  # No file has such a name.
        return os.access(file, os.X_OK) and file.is_file()
    return False


def _with_extensions(place: Path) -> list[Path]:
    if not _IS_WINDOWS or place.suffix.lower() in _WINDOWS_EXTENSIONS:
        return [place]
    # The bare name is left out: npm puts a Unix script of that name beside each .cmd file.
    listed = os.environ.get("PATHEXT", "").lower().split(";")
    extensions = [each for each in listed if each in _WINDOWS_EXTENSIONS] or _WINDOWS_EXTENSIONS
    return [Path(f"{place}{extension}") for extension in extensions]
