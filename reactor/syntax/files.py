"""The paths of the documents in sight, for finding the module that an import means."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import takewhile
from posixpath import basename, dirname
from urllib.parse import unquote


@lru_cache(maxsize=16384)
def path_of(uri: str) -> str:
    """A spelling of `uri` that can be joined and normalised as a POSIX path."""
    return "/" + "/".join(filter(None, unquote(uri).split("/")))


class Files:
    def __init__(
        self,
        uris: Iterable[str],
        read: Callable[[str], str],
        package_of: Callable[[str], str | None] = lambda uri: None,
    ) -> None:
        self._package_of = package_of
        self.uris = {path_of(uri): uri for uri in uris}
        self._read = read

    def __contains__(self, path: str) -> bool:
        return path in self.uris

    def read(self, path: str) -> str:
        return self._read(self.uris[path])

    def inside(self, folder: str) -> Sequence[str]:
        return self._by_folder.get(folder, ())

    def of_package(self, name: str) -> Sequence[str]:
        return self._by_package.get(name, ())

    def ending_in(self, tail: str) -> list[str]:
        """The files whose last segments are `tail`."""
        return [path for path in self._by_name.get(basename(tail), ()) if path.endswith(f"/{tail}")]

    @property
    def folders(self) -> Iterable[str]:
        return self._by_folder

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        return self._grouped(dirname)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return self._grouped(basename)

    @cached_property
    def _by_package(self) -> dict[str, list[str]]:
        return self._grouped(lambda path: self._package_of(self.uris[path]) or "")

    def _grouped(self, key: Callable[[str], str]) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for path in self.uris:
            groups[key(path)].append(path)
        return groups


def nearest(paths: Iterable[str], origin: str) -> list[str]:
    """The one of `paths` that shares most folders with `origin`, if there is any."""
    return sorted(paths, key=lambda path: -agreement(path.split("/"), origin.split("/")))[:1]


def agreement(a: Sequence[str], b: Sequence[str]) -> int:
    """How many leading segments two paths share."""
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(a, b, strict=False))))
