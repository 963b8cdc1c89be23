"""Repeats the removal or the replacement of whole lines."""

import re
from collections.abc import Iterator
from itertools import islice

from reactor.providers.predictor.candidate import Candidate
from reactor.providers.predictor.repeats.blocks import reindented, replacing, statement_at
from reactor.providers.predictor.repeats.lesson import Lesson, likeness, quoted
from reactor.providers.predictor.repeats.naming import WORD, carried_over, imbalance, names_between
from reactor.providers.predictor.repeats.shelf import Line, Shelf, indent_of

_MOST_PLACES = 5
_ALIKE_ENOUGH = 0.66
_MOST_WORDS = 5
_MOST_MENTIONS = 8
_SHORTEST_WORD = 4
_SHORTEST_MOVE = 20
_FUNCTION = re.compile(r"(?:\w+ )*(?:def|fn|func|function) (\w+)")
_DECLARING = "(def|class|func|fn|function|const|let|var|type|import|interface|struct|enum)"


def repeat_removal(lesson: Lesson, shelf: Shelf) -> Iterator[Candidate]:
    """Do to like lines what was done to these."""
    old, new = lesson.newest.old, lesson.newest.new
    rule = f"replace {quoted(old)} with {quoted(new)}" if new else f"delete {quoted(old)}"
    found = _blocks_like(lesson.old, shelf)
    for rank, (line, span, alike) in enumerate(islice(found, shelf.limit(_MOST_PLACES))):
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
    words = [
        w
        for w in dict.fromkeys(WORD.findall(old))
        if len(w) >= _SHORTEST_WORD and w not in lesson.newest.new
    ]
    for position, word in enumerate(words[:_MOST_WORDS] if not lesson.is_moved else ()):
        lines = shelf.holding(word)
        lines = [line for line in lines[: 4 * _MOST_MENTIONS] if word in WORD.findall(line.content)]
        for rank, line in enumerate(lines if len(lines) <= _MOST_MENTIONS else ()):
            header = _FUNCTION.match(line.content)
            is_parameter = header and header[1] != word
            if not is_parameter and (span := statement_at(line)):
                mentioned = set(WORD.findall(line.content))
                yield lesson.candidate(
                    "mention",
                    f"remove what mentions {quoted(word)}",
                    line,
                    span,
                    replacing(line, span, ""),
                    likeness=max(likeness(it.strip(), line.content) for it in lesson.old),
                    places=len(lines),
                    rank=rank,
                    word_length=len(word),
                    word_position=position,
                    is_compound=not (word.islower() or word.istitle()) or "_" in word,
                    left_fit=line.content.find(word),
                    other_words=len(mentioned.difference(words)),
                    removed_lines=len(span),
                    ends_with_comma=line.content.endswith(","),
                    was_declared=bool(re.search(rf"\b{_DECLARING}\W+(\([^)]*\) )?{word}\b", old)),
                    is_still_declared=any(
                        re.search(rf"\b{_DECLARING}\W+{word}\b|^{word}\s*:?=", it.content)
                        for it in lines
                    ),
                    is_import=line.content.startswith(("import ", "from ", "use ")),
                    is_assigned=old.partition(word)[2].lstrip()[:1] in ("=", ":"),
                )


def finish_move(lesson: Lesson, shelf: Shelf) -> Iterator[Candidate]:
    """The inserted lines stand in one other place. They may have been moved from there."""
    block = lesson.newest.new
    if len(block.strip()) < _SHORTEST_MOVE or len(lesson.examples) > 1:
        return
    copies = [(line, span) for line, span, alike in _blocks_like(lesson.new, shelf) if alike == 1]
    for line, span in copies if len(copies) == 2 else ():
        if not (line.page.uri == lesson.newest.uri and lesson.newest.covers(line.start())):
            edit = replacing(line, span, "")
            yield lesson.candidate(
                "move",
                f"finish moving {quoted(block)}",
                line,
                span,
                edit,
                removed_length=len(block.strip()),
            )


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
