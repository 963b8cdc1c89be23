"""Follows the imports of a file that was moved or deleted."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from posixpath import basename, dirname, splitext
from typing import NamedTuple

from reactor.analysis.breakage.versions import Place, Versions
from reactor.analysis.project import Module, Project
from reactor.analysis.resolver import Resolver
from reactor.syntax import File
from reactor.text import Edit, Replacement
from reactor.text.tokens import is_code_after, is_comment


class _Stale(NamedTuple):
    """A specifier, or a module's name, that led to a file which is no longer there."""

    file: File
    start: int
    end: int
    old: File
    new: File | None


def redirected_imports(versions: Versions) -> Iterator[tuple[File, Edit, str]]:
    """Yields the edits that lead imports to where their files were moved, each with a reason."""
    for file, found in groupby(_stale(versions), key=lambda it: it.file):
        by_target = defaultdict(list)
        for stale in found:
            by_target[stale.old].append((stale, _respelled(stale, versions.after.project)))
        for old, respellings in by_target.items():
            if all(text for _, text in respellings):
                edit = Edit.of({Replacement(it.start, it.end, text) for it, text in respellings})
                yield file, edit, f"follow the move of {basename(old.path)}"


def lost_modules(versions: Versions) -> Iterator[Place]:
    for file, start, end, old, new in _stale(versions):
        reason = f"{basename(old.path)} {'cannot be reached so' if new else 'is gone'}"
        # A build may make the file anew, and an import that is tried may be meant to fail.
        is_plain = new is not None or not (
            old.is_generated or file.text[file.lines.line_span(start)[0]].isspace()
        )
        yield Place(file, start, end, reason, is_plain)


def _stale(versions: Versions) -> Iterator[_Stale]:
    left = {
        old.uri: new for old, new in versions.later.items() if new is None or new.uri != old.uri
    }
    if not left:
        return
    stems = {splitext(basename(uri))[0] for uri in left}
    # Today's texts are read under their earlier paths, so that nothing has to be lined up.
    unmoved = {
        new: File(old.uri, new.language_id, new.lines) if old and old.uri in left else new
        for new, old in versions.earlier.items()
    }
    deleted = (old for old, new in versions.later.items() if new is None)
    files = {it.uri: it for it in (*unmoved.values(), *deleted)}
    resolver, today = Resolver(Project(files)), versions.after.project
    for file, as_before in unmoved.items():
        for start, end, module in _modules(as_before, stems, resolver):
            targets = resolver.project.of_module(module)
            if targets and not today.of_module(Module(file, module.specifier)):
                yield _Stale(file, start, end, targets[0], left.get(targets[0].uri, targets[0]))


def _modules(
    file: File, stems: Iterable[str], resolver: Resolver
) -> Iterator[tuple[int, int, Module]]:
    """Yields the specifiers in a file, and the names that stand for modules of some names."""
    specifiers = [
        it.span(it.lastindex or 0) for it in re.finditer(file.language.specifier, file.text)
    ]
    for start, end in specifiers:
        yield from [(start, end, Module(file, file.text[start:end]))] * _is_code(file, start)
    for stem in stems if specifiers and file.language.submodule else ():
        offsets = (at for at in file.offsets(stem) if not any(a <= at < b for a, b in specifiers))
        for name in file.names(stem, offsets):
            if isinstance(module := resolver.type_of(name.token), Module):
                yield name.start, name.end, module


def _is_code(file: File, specifier: int) -> bool:
    line = file.text[file.lines.line_span(specifier)[0] : specifier]
    return not is_comment(line) and is_code_after(line.rstrip("\"'"))


def _respelled(stale: _Stale, project: Project) -> str:
    """Returns what leads to the moved file in place of a stale text, or "" if that is not sure."""
    file, start, end, old, new = stale
    text, style = file.text[start:end], file.language.imports
    if new is None or style is None or (file.has_tree and file.context_at(start - 2) != "code"):
        return ""
    before, after = file.text[max(start - 20, 0) : start], file.text[end : end + 4]
    is_aliased = (
        before.endswith("import ") and after == " as " and not re.search(r"\S +import \Z", before)
    )
    if not (is_aliased or re.search(r"""(?:\bfrom +|["'])\Z""", before)):
        # The code says the module's name too, which is simple to follow only within one folder.
        was, now = (splitext(basename(it.path))[0] for it in (old, new))
        is_free = (
            dirname(old.path) == dirname(new.path) and now.isidentifier() and not file.offsets(now)
        )
        return text.removesuffix(was) + now if is_free and text.endswith(was) else ""
    module = style.module_of(new.path, new.text)
    parts = module.split("/")
    dotted = (
        []
        if text.startswith(".") or not file.language.submodule
        else [".".join(parts[-n:]) for n in range(1, len(parts))]
    )
    options = [*dotted, style.spell(file.path, module, [text])]
    options.sort(key=lambda it: it.split(".")[0] != text.split(".")[0])
    return next((it for it in options if project.of_module(Module(file, it)) == [new]), "")
