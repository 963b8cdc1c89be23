"""Reads a project: its text files, and the earlier text of those that were edited."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from msgspec import Struct

from reactor.project.errors import ProjectError
from reactor.project.files import CONFLICTED, Skipped, SourceFile, read_file
from reactor.project.folders import list_folder
from reactor.project.git import list_work_tree, tree_of, work_tree_of
from reactor.project.listing import Listing


class Project(Struct, frozen=True):
    root: Path
    files: tuple[SourceFile, ...]
    skipped: tuple[Skipped, ...]

    @property
    def edited(self) -> list[SourceFile]:
        return [file for file in self.files if file.earlier is not None]


def read_project(
    path: Path, since: str = "HEAD", track: Callable[[Sequence[str]], Iterable[str]] = iter
) -> Project:
    """Read the work tree around `path`, or the folder `path` if `since` is a copy of it.

    If no file was edited, the others are not read. `track` can wrap that loop in a progress bar.
    """
    listing = _list(path, since)

    def read(path: str) -> SourceFile | Skipped:
        if path in listing.conflicted:
            return Skipped(path, CONFLICTED, changed=True)
        return read_file(listing.root, path, listing.earlier.get(path))

    touched = {*listing.earlier, *listing.conflicted}
    found = [read(path) for path in listing.paths if path in touched]
    if any(isinstance(file, SourceFile) and file.earlier is not None for file in found):
        found += map(read, track([path for path in listing.paths if path not in touched]))
    return Project(
        listing.root,
        files=tuple(file for file in found if isinstance(file, SourceFile)),
        skipped=tuple(file for file in found if isinstance(file, Skipped)),
    )


def _list(path: Path, since: str) -> Listing:
    """A name that is both a revision and a folder is the revision: `./name` is never one."""
    if not path.exists():
        raise ProjectError(f"no such file or folder: {path}")
    try:
        root = work_tree_of(path)
        tree = tree_of(root, since)
    except ProjectError:
        if since and Path(since).is_dir():
            return list_folder(path, Path(since))
        raise
    return list_work_tree(root, tree)
