"""Lua. A global is followed within its own file only."""

from pathlib import Path

from reactor.languages.language import Language, NullChecks, words
from reactor.languages.paths import Paths, nearest


def _find_module(paths: Paths, importer: str, specifier: str) -> list[str]:
    stem = specifier.replace(".", "/")
    return nearest(
        [*paths.ending_in(f"{stem}.lua"), *paths.ending_in(f"{stem}/init.lua")], importer
    )


LUA = Language(
    ids={"lua": "lua"},
    family="lua",
    grammar="tree_sitter_lua:language",
    queries=[Path(__file__).with_name("facts.scm")],
    builtins=words("error io ipairs math next os pairs pcall print select string table type"),
    rebinds=True,
    private="local ",
    selves=words("self"),
    extension=r"^\s*(?:function )?\Z",
    lenient_calls=True,
    find_module=_find_module,
    module_value=r"(?m)^return\b",
    block_opener=r"if\b.*\bthen|(?:for|while)\b.*\bdo",
    block_closer="end",
    indent="  ",
    null_checks=NullChecks(
        test=r"(\S+)\s*[~=]=\s*nil", guard=r"if (?:not (\w+)|(\w+) == nil) then"
    ),
    endings=("", " end", " end end"),
)
