"""Words, runs of blanks and single marks: the same in every language."""

import re

_TOKEN = re.compile(r"\w+|[ \t]+|\r\n|.", re.DOTALL)
_ONLY_CLOSERS = re.compile(r"""[\s)\]}>"'`;:,]*""")


def tokenize(text: str) -> list[str]:
    return _TOKEN.findall(text)


def is_word(token: str) -> bool:
    return token[:1].isalnum() or token[:1] == "_"


def is_only_closers(text: str) -> bool:
    """Tells whether text holds nothing but blanks, closing brackets, quotes and separators."""
    return bool(_ONLY_CLOSERS.fullmatch(text))


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def without_blanks(text: str) -> str:
    return "".join(text.split())
