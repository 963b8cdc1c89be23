"""The rule that finishes the rename of a local in a file that has no syntax tree."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from reactor.analysis.changes import Change, Kind
from reactor.providers.predictor.context import Context
from reactor.providers.predictor.repeats.line_search import Line
from reactor.providers.predictor.rule import Candidate, Example, Rule, soon_after_a_small_edit
from reactor.syntax import File
from reactor.text import Edit, Replacement
from reactor.text.tokens import imbalance, is_code_after, offsets_of

_ESTIMATE = 0.7
_MOST_LINES = 2_000
_ASSIGNS = re.compile(r"\s*(?::[^=]*)?(?:=(?![=>])|<-)")
_DECLARES = re.compile(r"\b(?:let|var|val|local|my|const|for|mut) +[$@]?\Z")


def propose(changes: Sequence[Change], context: Context) -> Iterator[Candidate]:
    """Renames a local within its indented block, in a language that has no grammar here."""
    for change in changes:
        file = change.file
        for old, new, at in change.swaps if file and not (change.accepted or file.has_tree) else ():
            if file and at is not None and old.isidentifier() and new.isidentifier():
                why = f"rename {old} to {new}"
                for line in _block_of(file, at, new):
                    uses = (
                        it for it in offsets_of(old, line.content) if _is_use(line.content[:it])
                    )
                    edit = Edit.of(Replacement(it, it + len(old), new) for it in uses)
                    yield Candidate(file, edit.shifted(line.start), why, change, _ESTIMATE)


def _block_of(file: File, at: int, word: str) -> Iterator[Line]:
    """Yields the lines that can see a word, if it seems to declare a local or a parameter."""
    first = Line.at(file, file.lines.line_at(at))
    before, after = file.text[first.start : at], first.content[at + len(word) - first.start :]
    numbers = range(first.number + 1, min(first.number + _MOST_LINES, file.lines.line_count))
    below = (line for n in numbers if (line := Line.at(file, n)).content)
    is_parameter = imbalance(before) > 0 and re.search(r"[(,] *\Z", before) and after[:1] in ":,)"
    is_local = first.indent and (_DECLARES.search(before) or (not before and _ASSIGNS.match(after)))
    if is_local or is_parameter:
        depth = len(first.indent) + (not is_local or before.startswith("for"))
        yield from takewhile(lambda line: len(line.indent) >= depth, below)


def _is_use(before: str) -> bool:
    return is_code_after(before) and not before.endswith((".", "->"))


RULE = Rule(
    name="Renames without a grammar",
    patterns=["rename"],
    triggers=Kind.NAME_REPLACED,
    propose=propose,
    is_expected=soon_after_a_small_edit,
    example=Example(
        "sum.nim",
        before="""
            proc total(items: seq[int]): int =
              var running = 0
              for item in items:
                running += item
              return running
        """,
        typed=[("running", "amount")],
        after="""
            proc total(items: seq[int]): int =
              var amount = 0
              for item in items:
                amount += item
              return amount
        """,
    ),
)
