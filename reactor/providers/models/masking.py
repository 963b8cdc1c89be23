"""Hides what a model must not see: secrets, and text that it would take for its own markers."""

import re

_HIDDEN = "[hidden]"
LONGEST_LINE = 400

_TOKENS = re.compile(
    r"""
      \b(?: [sr]k[-_](?=[\w-]*\d) | gh[pousr]_ | github_pat_ | glpat- | xox[a-z]- | hf_(?=\w*[A-Z])
          | npm_(?=\w*[A-Z]) | AIza | eyJ )[\w.-]{16,}
    | \b(?:AKIA|ASIA)[A-Z0-9]{16}\b
    | (?<![\w+/]) (?=[a-zA-Z+/]*\d) [a-zA-Z0-9+/]{64,}=*  # a line of a private key
    """,
    re.VERBOSE,
)
_LABEL = r"(?:password|passwd|secret|token|(?:api|access|private|secret)[_-]?key(?:_base)?)"
_AFTER_A_LABEL = re.compile(
    rf"""
      ( {_LABEL} ["']? \s* (?::\s*\w+\s*)? (?::=|=>|[:=]) \s* ["'] )
      (?: \w[^"']{{5,}} (?=["']) | [^"'\s]{{6,}} )
    | ( {_LABEL} (?:=|:\ +) ) (?=\S*\d) [^\s"'()\[\]{{}},;]{{8,}} (?!\S)  # as in YAML or a shell
    | ( ://[^\s:/@]*: ) [^\s/@]+ (?=@)
    | ( \bBearer\ ) (?=[\w.-]*\d) [\w.-]{{16,}}
    """,
    re.VERBOSE | re.IGNORECASE,
)
_SPECIAL_TOKEN = re.compile(r"<(\|\w+\||\[[\w▁-]+\]|filename|/s)>")
_CONFLICT_MARKER = re.compile(r"<{7,}|>{7,}|={7,}")
_NOT_TEXT = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffd]")


def is_garbled(text: str) -> bool:
    """Whether a model's text holds something hidden, a control character or a broken one."""
    return _HIDDEN in text or bool(_NOT_TEXT.search(text))


def masked(line: str) -> str:
    """A line as a model sees it. One that this changes is never edited."""
    shown = line[: 2 * LONGEST_LINE].encode(errors="replace").decode()
    shown = _TOKENS.sub(_HIDDEN, shown)
    shown = _AFTER_A_LABEL.sub(lambda found: found[found.lastindex or 0] + _HIDDEN, shown)
    shown = _SPECIAL_TOKEN.sub(r"< \1 >", shown)
    shown = _CONFLICT_MARKER.sub(lambda found: "-" * len(found[0]), shown)
    return shown[:LONGEST_LINE] + _HIDDEN if len(line) > LONGEST_LINE else shown
