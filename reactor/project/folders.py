"""A folder, compared with an earlier copy of it."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from reactor.project.errors import ProjectError
from reactor.project.files import UnreadableError, read_bytes
from reactor.project.listing import Listing, belongs_to_a_tool


def list_folder(folder: Path, copy: Path) -> Listing:
    if not folder.is_dir():
        raise ProjectError(f"{folder} is not a folder, so it cannot be compared with {copy}")
    root, copy = folder.resolve(), copy.resolve()
    paths = sorted(file.relative_to(root).as_posix() for file in _walk(root, without=copy))
    earlier = {}
    for path in paths:
        with suppress(UnreadableError):
            if (data := read_bytes(copy, path)) != read_bytes(root, path):
                earlier[path] = data
    before = {file.relative_to(copy).as_posix() for file in _walk(copy, without=root)}
    gone = {}
    for path in sorted(before.difference(paths)):
        with suppress(UnreadableError):
            gone[path] = read_bytes(copy, path)
    return Listing(root, paths, earlier, gone, new=[path for path in paths if path not in before])


def _walk(root: Path, without: Path) -> Iterator[Path]:
    """A link to a folder is yielded like a file, so that it is named as skipped."""
    for parent, folders, files in os.walk(root, onerror=_refuse):
        yield from (Path(parent, name) for name in files)
        for name in folders.copy():
            folder = Path(parent, name)
            if folder == without or belongs_to_a_tool(folder):
                folders.remove(name)
            elif folder.is_symlink():
                yield folder


def _refuse(error: OSError) -> None:
    raise ProjectError(f"cannot read {error.filename}: {error.strerror}") from error
