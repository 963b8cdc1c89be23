"""Runs git on the repository that is meant, and keeps it from starting programs we do not need."""

import os
import subprocess
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from reactor.project.errors import ProjectError

_TURNED_OFF = ("core.fsmonitor=", f"core.hooksPath={os.devnull}", "log.showSignature=false")
_NO_DIFF_PROGRAMS = ("--no-ext-diff", "--no-textconv")
_WHEREABOUTS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE")


class _Place(NamedTuple):
    git_dir: Path
    top: Path


def run_git(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    """Gives what a git command prints in `folder`, or raises `ProjectError`."""
    inherited = tuple((name, os.environ[name]) for name in _WHEREABOUTS if name in os.environ)
    variables = _variables_for(folder.resolve(), Path.cwd() if inherited else Path(), inherited)
    return _run(folder, variables, *arguments, stdin=stdin)


@lru_cache(maxsize=64)
def _variables_for(
    folder: Path, here: Path, inherited: tuple[tuple[str, str], ...]
) -> dict[str, str]:
    """Restates what git tells a hook, which holds only in `here` and for one repository."""
    given = dict(inherited)
    if given and (meant := _place(here, given)):
        found = _place(folder, {})
        if found and found.git_dir == meant.git_dir and "GIT_WORK_TREE" not in given:
            meant = found  # With GIT_DIR alone, git takes any folder that it runs in for the top.
        is_nested = found and meant.top in found.top.parents
        if folder.is_relative_to(meant.top) and not is_nested:
            absolute = {name: str(meant.top / value) for name, value in inherited}
            return absolute | {"GIT_DIR": str(meant.git_dir), "GIT_WORK_TREE": str(meant.top)}
    # A clone can carry a bare repository, whose settings name the program that fetches.
    return {"GIT_ALLOW_PROTOCOL": ""} if is_inside_git_dir(folder) else {}


def is_inside_git_dir(folder: Path) -> bool:
    """Tells whether `folder` is part of a bare repository or of a `.git` folder."""
    try:
        return _run(folder, {}, "rev-parse", "--is-inside-git-dir").strip() == b"true"
    except ProjectError:
        return False


def _place(folder: Path, variables: dict[str, str]) -> _Place | None:
    def ask(question: str) -> Path:
        answer = _run(folder, variables, "rev-parse", question)
        return Path(os.fsdecode(answer.removesuffix(b"\n"))).resolve()

    try:
        return _Place(ask("--absolute-git-dir"), ask("--show-toplevel"))
    except ProjectError:
        return None


def _run(
    folder: Path, variables: dict[str, str], command: str, *arguments: str, stdin: bytes = b""
) -> bytes:
    settings = [part for setting in _TURNED_OFF for part in ("-c", setting)]
    options = _NO_DIFF_PROGRAMS if command in ("diff", "log") else ()
    others = {name: value for name, value in os.environ.items() if name not in _WHEREABOUTS}
    try:
        done = subprocess.run(
            ["git", "-C", folder, *settings, command, *options, *arguments],
            input=stdin,
            capture_output=True,
            env=others | variables | {"LC_ALL": "C"},
        )
    except OSError as error:
        raise ProjectError(
            f"cannot run git ({error.strerror}); install it, or use --since FOLDER"
        ) from error
    if done.returncode:
        lines = done.stderr.decode(errors="replace").splitlines() or ["it failed"]
        cause = next((line for line in lines if line.startswith("fatal: ")), lines[0])
        raise ProjectError(f"git {command}: {cause.removeprefix('fatal: ')}")
    return done.stdout
