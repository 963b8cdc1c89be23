"""A git work tree, compared with a revision. It takes five git processes, whatever its size."""

import io
import os
import subprocess
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path, PurePosixPath

from reactor.project.errors import NoCommitsError, ProjectError
from reactor.project.listing import Listing, belongs_to_a_tool

_UNMERGED, _UNTRACKED = "M", "?"


def work_tree_of(path: Path) -> Path:
    folder = path if path.is_dir() else path.parent
    try:
        top = run_git(folder, "rev-parse", "--show-toplevel")
    except ProjectError as error:
        if "not a git repository" not in str(error):
            raise
        raise ProjectError(
            f"{path.resolve()} is not in a git repository; "
            "to compare it with an earlier copy, use --since FOLDER"
        ) from None
    return Path(os.fsdecode(top.removesuffix(b"\n"))).resolve()


def tree_of(root: Path, revision: str) -> str:
    try:
        found = run_git(root, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}")
    except ProjectError:
        found = b""
    if found.strip().isalnum():
        return found.strip().decode()
    if revision == "HEAD":
        raise NoCommitsError("this repository has no commits yet, so nothing to compare with")
    raise ProjectError(f"unknown revision or folder: '{revision}'")


def list_work_tree(root: Path, tree: str) -> Listing:
    """Tracked files, and untracked ones that are not ignored."""
    entries = _fields(
        run_git(root, "ls-files", "-zt", "--cached", "--others", "--exclude-standard")
    )
    states = {entry[2:].removesuffix("/"): entry[0] for entry in entries}

    @cache
    def installed(folder: PurePosixPath) -> bool:
        return bool(folder.name) and (installed(folder.parent) or belongs_to_a_tool(root / folder))

    paths = sorted(
        path
        for path, state in states.items()
        if not (state == _UNTRACKED and installed(PurePosixPath(path).parent))
        and os.path.lexists(root / path)
    )
    conflicted = frozenset(path for path, state in states.items() if state == _UNMERGED)
    return Listing(root, paths, blob_contents(root, dict(_edited_blobs(root, tree))), conflicted)


def _edited_blobs(root: Path, tree: str) -> Iterator[tuple[str, str]]:
    """Today's path and the earlier blob of each file that was modified or renamed."""
    options = ["--raw", "-z", "--no-abbrev", "-M", "--diff-filter=MR", "--ignore-submodules"]
    fields = _fields(run_git(root, "diff", *options, tree, "--"))
    for header in fields:
        _, _, blob, _, status = header.split()
        path = next(fields)
        yield (next(fields) if status.startswith("R") else path), blob


def blob_contents(root: Path, blobs: Mapping[str, str]) -> dict[str, bytes]:
    wanted = "".join(f"{blob}\n" for blob in blobs.values())
    answers = io.BytesIO(run_git(root, "cat-file", "--batch", stdin=wanted.encode()))
    contents = {}
    for path in blobs:
        size = answers.readline().split()[-1]
        if not size.isdigit():
            raise ProjectError(f"git does not have the earlier text of {path}")
        contents[path] = answers.read(int(size))
        answers.readline()
    return contents


def _fields(output: bytes) -> Iterator[str]:
    return map(os.fsdecode, output.split(b"\0")[:-1])


def run_git(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    english = os.environ | {"LC_ALL": "C"}
    try:
        done = subprocess.run(
            ["git", "-C", folder, *arguments], input=stdin, capture_output=True, env=english
        )
    except OSError as error:
        raise ProjectError(
            f"cannot run git ({error.strerror}); install it, or use --since FOLDER"
        ) from error
    if done.returncode:
        lines = done.stderr.decode(errors="replace").splitlines() or ["it failed"]
        cause = next((line for line in lines if line.startswith("fatal: ")), lines[0])
        raise ProjectError(f"git {arguments[0]}: {cause.removeprefix('fatal: ')}")
    return done.stdout
