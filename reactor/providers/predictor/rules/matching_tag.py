"""The rule that changes a tag's partner along with it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reactor.analysis.changes import Change, Kind
from reactor.providers.predictor.context import Context
from reactor.providers.predictor.rule import PROVEN, Candidate, Example, Rule
from reactor.syntax import File
from reactor.text import Edit

_TAG = re.compile(r"</?([A-Za-z][\w.:-]*)(?=[\s/>]|\Z)")
_IN_A_TAG = re.compile(r"""[{}>]|"[^"]*"|'[^'\n]*'""")
_COMMENT = re.compile(r"(?s)<!--.*?-->")
_UNBALANCED = 0.7


class _Tag(NamedTuple):
    start: int
    """The offset of its name."""
    name: str
    closes: bool


def propose(changes: Sequence[Change], context: Context) -> Iterator[Candidate]:
    """Gives a changed tag's closing or opening tag its name, in HTML, JSX, XML and the like."""
    for change in changes:
        for old, new, at in _changed_tags(change):
            assert change.file
            pairs, is_balanced = _pairs(change.file, old, new)
            for pair in pairs:
                for own, other in (pair, pair[::-1]):
                    if own.start == at and other.name == old:
                        edit = Edit.replace(other.start, other.start + len(old), new)
                        estimate = PROVEN if is_balanced else _UNBALANCED
                        why = f"change the matching <{old}> to <{new}>"
                        yield Candidate(change.file, edit, why, change, estimate)


def _changed_tags(change: Change) -> Iterator[tuple[str, str, int]]:
    """Yields the old name, the new name and the offset of each tag that a line's change renamed."""
    if "<" in change.old and change.file and change.at is not None:
        before, after = list(_TAG.finditer(change.old)), list(_TAG.finditer(change.new))
        for old, new in zip(before, after, strict=True) if len(before) == len(after) else ():
            at = change.at + new.start(1)
            if old[1] != new[1] and change.file.text.startswith(new[1], at):
                yield old[1], new[1], at


def _pairs(file: File, old: str, new: str) -> tuple[list[tuple[_Tag, _Tag]], bool]:
    """Pairs up the tags of two names as if they had one, and tells whether none is left over."""
    pairs, opened, is_balanced = [], list[_Tag](), True
    for tag in _tags(file, old, new):
        if not tag.closes:
            opened.append(tag)
        elif opened:
            pairs.append((opened.pop(), tag))
        else:
            is_balanced = False
    return pairs, is_balanced and not opened


def _tags(file: File, *names: str) -> Iterator[_Tag]:
    text = file.text
    comments = [range(*it.span()) for it in _COMMENT.finditer(text)]
    for found in re.finditer(rf"<(/?)({'|'.join(map(re.escape, names))})(?=[\s/>])", text):
        file.budget.spend(20 + len(comments))
        at = found.start(2)
        is_comment = any(at in it for it in comments) or file.context_at(at) == "comment"
        if not (is_comment or _closes_itself(text, found.end())):
            yield _Tag(at, found[2], bool(found[1]))


def _closes_itself(text: str, inside: int) -> bool:
    depth = 0
    for found in _IN_A_TAG.finditer(text, inside):
        depth += {"{": 1, "}": -1}.get(found[0], 0)
        if found[0] == ">" and depth <= 0:
            return text[found.start() - 1] == "/"
    return False


RULE = Rule(
    name="Matching tags",
    patterns=["tag"],
    triggers=Kind.LINE_REWRITTEN,
    propose=propose,
    max_age=5,
    is_complete=True,
    example=Example(
        "page.html",
        before="""
            <div class="top">
              <div>Hello</div>
            </div>
        """,
        typed=[("div class", "header class")],
        after="""
            <header class="top">
              <div>Hello</div>
            </header>
        """,
    ),
)
