"""The languages that have a table, and how a document's language is found."""

from reactor.syntax.languages.go import GO
from reactor.syntax.languages.java import JAVA
from reactor.syntax.languages.javascript import JAVASCRIPT
from reactor.syntax.languages.python import PYTHON
from reactor.syntax.languages.rust import RUST
from reactor.syntax.languages.typescript import TSX, TYPESCRIPT

TABLES = {
    "go": GO,
    "java": JAVA,
    "javascript": JAVASCRIPT,
    "javascriptreact": JAVASCRIPT,
    "python": PYTHON,
    "rust": RUST,
    "typescript": TYPESCRIPT,
    "typescriptreact": TSX,
}

_EXTENSIONS = {
    "go": "go",
    "javascript": "js mjs cjs",
    "javascriptreact": "jsx",
    "python": "py pyi pyw",
    "typescript": "ts mts cts",
    "typescriptreact": "tsx",
    "c": "c h",
    "cpp": "cc cpp cxx hpp",
    "csharp": "cs",
    "css": "css",
    "html": "html htm",
    "java": "java",
    "json": "json",
    "markdown": "md markdown",
    "php": "php",
    "restructuredtext": "rst",
    "ruby": "rb",
    "rust": "rs",
    "shellscript": "sh bash",
    "sql": "sql",
    "toml": "toml",
    "yaml": "yaml yml",
}
_BY_EXTENSION = {
    extension: language
    for language, extensions in _EXTENSIONS.items()
    for extension in extensions.split()
}


def language_of(uri: str, declared: str | None = None) -> str:
    """The LSP language id of a document: the declared one, else the one its extension implies.

    Editors have ids of their own (`tsx`, `python.django`), so an extension that has a grammar
    wins over an id that has none.
    """
    _, dot, extension = uri.rpartition(".")
    implied = _BY_EXTENSION.get(extension.lower()) if dot else None
    if declared in TABLES or (declared and declared != "plaintext" and implied not in TABLES):
        return declared
    return implied or "plaintext"
