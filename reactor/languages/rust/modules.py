"""Finds the files of the module that a Rust path means."""

from posixpath import basename, dirname

from reactor.languages.paths import Paths, nearest

_CRATE_ROOTS = ("lib.rs", "main.rs")


def find_module(files: Paths, importer: str, specifier: str) -> list[str]:
    """A module is taken as the folder that holds, or would hold, its submodules."""
    is_index = basename(importer) in ("mod.rs", "build.rs", *_CRATE_ROOTS)
    folder = dirname(importer) if is_index else importer.removesuffix(".rs")
    segments = specifier.split("::")
    if segments[0] in ("crate", "$crate"):
        folder, segments = _crate_of(files, importer), segments[1:]
    elif not _files_of(files, f"{folder}/{segments[0]}"):
        if crates := nearest(_crates_named(files, segments[0]), importer):
            folder, segments = crates[0], segments[1:]
        elif segments[0] not in ("self", "super"):
            folder = dirname(importer)  # A test or an example is the root of its own crate.
    for segment in segments:
        folder = {"self": folder, "super": dirname(folder)}.get(segment, f"{folder}/{segment}")
    # Inside `mod tests { }`, `super` is the file itself.
    return _files_of(files, folder) + [importer] * (specifier == "super")


def _files_of(files: Paths, folder: str) -> list[str]:
    paths = (f"{folder}.rs", *(f"{folder}/{name}" for name in ("mod.rs", *_CRATE_ROOTS)))
    return [path for path in paths if path in files]


def _crate_of(files: Paths, path: str) -> str:
    folder = dirname(path)
    while folder != "/":
        if basename(folder) == "src" or any(f"{folder}/{root}" in files for root in _CRATE_ROOTS):
            return folder
        folder = dirname(folder)
    return dirname(path)


def _crates_named(files: Paths, name: str) -> list[str]:
    sources = {folder[: folder.rindex("/src") + 4] for folder in files.folders if "/src" in folder}
    return sorted(folder for folder in sources if folder.replace("-", "_").endswith(f"/{name}/src"))
