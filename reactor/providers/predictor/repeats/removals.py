"""Repeats the removal or the replacement of whole lines."""

import re
from collections.abc import Iterator
from itertools import islice

from reactor.providers.predictor.candidate import Candidate
from reactor.providers.predictor.repeats.blocks import reindented, replacing, statement_at
from reactor.providers.predictor.repeats.lesson import Lesson, likeness, quoted
from reactor.providers.predictor.repeats.naming import carried_over, imbalance, names_between
from reactor.providers.predictor.repeats.shelf import Line, Shelf
from reactor.providers.predictor.vocabulary import WORD, difference
from reactor.text import Edit
from reactor.text.tokens import indent_of

_MOST_PLACES = 5
_ALIKE_ENOUGH = 0.66
_MOST_WORDS = 5
_MOST_MENTIONS = 8
_SHORTEST_WORD = 4
_FUNCTION = re.compile(r"(?:\w+ )*(?:def|fn|func|function) (\w+)")
_ITEM = re.compile(r"""(?<![\w.'"])[\w.'"]++(?:(?:: | ?= ?)[\w.'"]++)*+(?=,|$| ?[)}\]])""")


def repeat_removal(lesson: Lesson, shelf: Shelf) -> Iterator[Candidate]:
    """Do to like lines what was done to these."""
    old, new = lesson.newest.old, lesson.newest.new
    rule = f"replace {quoted(old)} with {quoted(new)}" if new else f"delete {quoted(old)}"
    found = _blocks_like(lesson.old, shelf)
    for rank, (line, span, alike) in enumerate(islice(found, shelf.places(_MOST_PLACES))):
        target = line.page.contents[span.start : span.stop]
        pairs = zip(map(str.strip, lesson.old), target, strict=True)
        names = tuple(name for pair in pairs for name in names_between(*pair))
        same = reindented(lesson.new, indent_of(max(lesson.old, key=_length)), line.indent)
        text = carried_over(same, names)
        yield lesson.candidate(
            "block" if new else "deletion",
            rule,
            line,
            span,
            replacing(line, span, text),
            likeness=alike,
            places=len(found),
            rank=rank,
            is_literal=text == same,
            has_other_names=len(names),
            lost_names=sum(theirs not in text for _, theirs in names),
            is_moved=lesson.is_moved,
            removed_length=sum(map(len, target)),
            is_same_indent=indent_of(lesson.old[0]) == indent_of(line.page.lines[span.start]),
        )


def remove_mentions(lesson: Lesson, shelf: Shelf) -> Iterator[Candidate]:
    """A rare name went with the removed lines. What else mentions it may be next."""
    old = lesson.newest.old
    change = difference(old, lesson.newest.new)
    others = [w for w in WORD.findall(old) if len(w) >= _SHORTEST_WORD and w in change.removed]
    words = list(dict.fromkeys([*change.undeclared, *(others if shelf.is_within(1) else ())]))
    for position, word in enumerate(words[:_MOST_WORDS] if not lesson.is_moved else ()):
        lines = [line for line in shelf.holding(word) if word in WORD.findall(line.content)]
        is_declared = word in change.undeclared
        if len(lines) > _MOST_MENTIONS and not is_declared:
            continue
        for rank, line in enumerate(lines[: shelf.places(_MOST_MENTIONS)]):
            for span, edit in _removals(line, word):
                yield lesson.candidate(
                    "mention",
                    f"remove what mentions {quoted(word)}",
                    line,
                    span,
                    edit,
                    likeness=max(likeness(it.strip(), line.content) for it in lesson.old),
                    places=len(lines),
                    rank=rank,
                    word_length=len(word),
                    word_position=position,
                    is_compound=not (word.islower() or word.istitle()) or "_" in word,
                    left_fit=line.content.find(word),
                    other_words=len(set(WORD.findall(line.content)).difference(change.removed)),
                    removed_lines=len(span) * (edit.start == line.start()),
                    ends_with_comma=line.content.endswith(","),
                    was_declared=is_declared,
                    is_import=line.content.startswith(("import ", "from ", "use ")),
                    is_assigned=old.partition(word)[2].lstrip()[:1] in ("=", ":"),
                )


def _removals(line: Line, word: str) -> Iterator[tuple[range, Edit]]:
    """The word's item, if the line has a list of them; and the statement that begins there."""
    if item := _item_with(word, line.content):
        edit = Edit.replace(*item, "").shifted(line.start() + len(line.indent))
        yield range(line.number, line.number + 1), edit
    header = _FUNCTION.match(line.content)
    if not (header and header[1] != word) and (span := statement_at(line)):
        yield span, replacing(line, span, "")


def _item_with(word: str, content: str) -> tuple[int, int] | None:
    """The span of a plain item such as `word`, `"word"` or `word=a.word`, with one comma."""
    for item in _ITEM.finditer(content):
        if word in WORD.findall(item[0]):
            if content.endswith(", ", 0, item.start()):
                return item.start() - 2, item.end()
            if content.startswith(", ", item.end()):
                return item.start(), item.end() + 2
    return None


def _blocks_like(block: list[str], shelf: Shelf) -> list[tuple[Line, range, float]]:
    """Each with the line that is like the block's longest, and how alike the whole is."""
    contents = [line.strip() for line in block]
    longest = max(contents, key=len)
    index, joined = contents.index(longest), "\n".join(contents)
    found = []
    for line in shelf.like(longest)[: shelf.limit(30)] if any(map(str.isalnum, longest)) else ():
        span = range(line.number - index, line.number - index + len(block))
        if span.start >= 0 and span.stop <= len(line.page.lines):
            target = "\n".join(line.page.contents[span.start : span.stop])
            alike = likeness(joined, target)
            if alike >= _ALIKE_ENOUGH and imbalance(joined) == imbalance(target):
                found.append((line, span, alike))
    return sorted(found, key=lambda each: -round(each[2], 1))


def _length(line: str) -> int:
    return len(line.strip())
