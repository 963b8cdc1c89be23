"""Finds the file that a Python import means."""

import re
import sys
from posixpath import dirname, join, normpath

from reactor.languages.paths import Paths

_ENDINGS = (".py", "/__init__.py", ".pyi", "/__init__.pyi")
_TESTS = re.compile(r"/tests?/(\w+/)?$")


def find_module(files: Paths, importer: str, specifier: str) -> list[str]:
    tail = specifier.lstrip(".").replace(".", "/")
    if dots := len(specifier) - len(specifier.lstrip(".")):
        stem = normpath(join(dirname(importer), "../" * (dots - 1), tail))
        return [stem + ending for ending in _ENDINGS if stem + ending in files][:1]
    if tail.partition("/")[0] in sys.stdlib_module_names:
        # Only a script's own folder comes before the standard library.
        beside = [f"{dirname(importer)}/{tail}{ending}" for ending in _ENDINGS]
        is_script = f"{dirname(importer)}/__init__.py" not in files
        return [path for path in beside if path in files and is_script][:1]
    found = {
        path.removesuffix(tail + ending): path
        for ending in reversed(_ENDINGS)
        for path in files.ending_in(tail + ending)
    }
    # An absolute import never starts inside a package: `import types` is not `app/types.py`.
    roots = [root for root in found if f"{root}__init__.py" not in files]
    for folder in _folders_above(importer) if roots else ():
        if below := [root for root in roots if root.startswith(folder)]:
            usual = [root for root in (folder, f"{folder}src/") if root in below][:1] or below
            return [found[usual[0]]] if len(usual) == 1 else []
        if "/" in tail and _has_own(files, folder, tail.partition("/")[0]):
            break
    return []


def _folders_above(path: str) -> list[str]:
    return [path[: at + 1] for at in reversed(range(len(path))) if path[at] == "/"]


def _has_own(files: Paths, folder: str, package: str) -> bool:
    """Tells whether a folder holds a top-level package so named. Tests often only mirror one."""
    if f"{folder}__init__.py" in files or _TESTS.search(folder):
        return False
    paths = (*files.inside(folder + package), *files.inside(f"{folder}src/{package}"))
    return any(path.endswith(_ENDINGS) for path in paths)


def submodule(specifier: str, name: str) -> str:
    return specifier + name if specifier.endswith(".") else f"{specifier}.{name}"
