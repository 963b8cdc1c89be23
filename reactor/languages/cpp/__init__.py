"""C++, as what it adds to C. Namespaces are not told apart."""

from pathlib import Path

from msgspec.structs import replace

from reactor.languages.c import SHARED, C
from reactor.languages.language import words

CPP = replace(
    C,
    ids={"cpp": "cc cpp cxx h hh hpp"},  # This grammar reads the headers of both.
    grammar="tree_sitter_cpp:language",
    queries=[Path(__file__).with_name("facts.scm"), SHARED],
    selves=words("this"),
    implicit_self=True,
    extension=r"^\w[\w:<>*&, ]*\Z|^\Z",
    overloads=True,
)
