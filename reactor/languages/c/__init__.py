"""C. All files share their top level, less what is static."""

from pathlib import Path

from reactor.languages.language import EVERY_FILE, Language, NullChecks, words

SHARED = Path(__file__).with_name("shared.scm")

C = Language(
    ids={"c": "c"},
    family="c",
    grammar="tree_sitter_c:language",
    queries=[Path(__file__).with_name("facts.scm"), SHARED],
    builtins=words("NULL errno free malloc memcpy memset printf stderr stdin stdout strcmp strlen"),
    plain_use=r"(?<=[.>(])§(?![;(])",
    private="static ",
    has_prototypes=True,
    package=EVERY_FILE,
    package_spans_folders=True,
    null_checks=NullChecks(
        test=r"(\S+)\s*[!=]=\s*(?:NULL|nullptr)",
        guard=r"if ?\((\w+) == (?:NULL|nullptr)\)",
        dereference=r"§->|\*§",
        nullable=r".",
        is_strict=True,
    ),
    frames=("§", "void f() { if (a) {} §}", "struct A {§};"),
)
