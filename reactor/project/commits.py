"""The past commits of a git repository, as texts before and after."""

from collections.abc import Container, Iterator, Mapping
from pathlib import Path, PurePosixPath

from msgspec import Struct

from reactor.project.errors import NoCommitsError, ProjectError
from reactor.project.git import blob_contents, run_git

_MOST_FILES = 8
_MOST_NEIGHBOURS = 4
_LARGEST_FILE = 150_000
_LOOKED_THROUGH = 10_000


class Commit(Struct, frozen=True):
    """`before` also holds a few untouched neighbours, which a person might have had open."""

    id: str
    before: Mapping[str, str]
    after: Mapping[str, str]


def commits_of(repository: Path, revision: str, suffixes: Container[str]) -> Iterator[Commit]:
    """Those that modify a few files with these suffixes, newest first. Merges are left out."""
    options = ["--no-merges", "--no-renames", "--raw", "--no-abbrev", "-z", "--format=%x01%H"]
    try:
        log = run_git(
            repository, "log", *options, f"-{_LOOKED_THROUGH}", "--end-of-options", revision, "--"
        )
    except ProjectError as error:
        if "not a git repository" in str(error):
            raise ProjectError(f"{repository.resolve()} is not in a git repository") from None
        if revision == "HEAD":
            raise NoCommitsError("this repository has no commits yet") from None
        raise ProjectError(f"unknown revision: '{revision}'") from None
    for entry in log.decode(errors="surrogateescape").split("\x01")[1:]:
        id, *fields = entry.split("\0")
        touched = dict(zip(fields[1::2], map(str.split, fields[::2]), strict=False))
        edited = {
            path: blobs
            for path, blobs in touched.items()
            if blobs[-1] == "M" and PurePosixPath(path).suffix in suffixes
        }
        if 1 <= len(edited) <= _MOST_FILES:
            before = _texts(repository, {path: blobs[2] for path, blobs in edited.items()})
            after = _texts(repository, {path: blobs[3] for path, blobs in edited.items()})
            if len(before) == len(after) == len(edited):
                nearby = _neighbours(repository, id, next(iter(edited)), set(touched))
                yield Commit(id, before | _texts(repository, nearby), after)


def _neighbours(repository: Path, commit: str, path: str, touched: set[str]) -> dict[str, str]:
    file = PurePosixPath(path)
    listing = run_git(repository, "ls-tree", "-z", "--full-tree", commit, "--", f"{file.parent}/")
    entries = (e.split(None, 3) for e in listing.decode(errors="surrogateescape").split("\0") if e)
    alike = [
        (other, blob)
        for _, kind, blob, other in entries
        if kind == "blob" and other.endswith(file.suffix) and other not in touched
    ]
    return dict(alike[:_MOST_NEIGHBOURS])


def _texts(repository: Path, blobs: dict[str, str]) -> dict[str, str]:
    texts = {}
    for path, content in blob_contents(repository, blobs).items():
        if len(content) <= _LARGEST_FILE:
            try:
                texts[path] = content.decode("utf-8-sig")
            except UnicodeDecodeError:
                continue
    return texts
