"""Finds the file that an import or a `require` means."""

import re
from posixpath import dirname, join, normpath

from reactor.languages.paths import Paths, nearest

_EXTENSIONS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".d.ts")
_ENDINGS = (*_EXTENSIONS, *(f"/index{extension}" for extension in _EXTENSIONS))


def find_module(files: Paths, importer: str, specifier: str) -> list[str]:
    if specifier.startswith("."):
        exact = normpath(join(dirname(importer), specifier))
        stem = re.sub(r"\.[cm]?jsx?$", "", exact)
        paths = (exact, *(stem + ending for ending in _ENDINGS))
        return [path for path in paths if path in files][:1]
    if "/" not in specifier:
        return []
    # A bundler's alias for a source folder, such as `@/cart` or `src/cart`.
    tail = re.sub(r"^[@~#]/|\.[cm]?jsx?$", "", specifier)
    return nearest((path for end in _ENDINGS for path in files.ending_in(tail + end)), importer)
