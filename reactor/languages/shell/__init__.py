"""Shell scripts, as Bash reads them. A name is followed within its own file only."""

from pathlib import Path

from reactor.languages.language import Language, words

SHELL = Language(
    ids={"shellscript": "sh bash", "sh": "", "bash": ""},
    family="shell",
    grammar="tree_sitter_bash:language",
    queries=[Path(__file__).with_name("facts.scm")],
    word=r"\w+(?:-\w+)*",
    builtins=words("HOME IFS LANG PATH PWD SHELL TMPDIR USER"),
    block_opener=r"if\b.*\bthen",
    block_closer="fi",
    indent="  ",
    endings=("", "\nfi", "\ndone", "\n}"),
)
