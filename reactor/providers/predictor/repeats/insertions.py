"""Repeats the insertion of whole lines."""

from collections.abc import Iterator
from itertools import islice

from reactor.providers.predictor.candidate import Candidate
from reactor.providers.predictor.repeats.blocks import reindented, replacing, statement_at
from reactor.providers.predictor.repeats.lesson import Lesson, likeness, quoted
from reactor.providers.predictor.repeats.naming import (
    Names,
    carried_over,
    imbalance,
    names_between,
    spellings,
    syllables,
)
from reactor.providers.predictor.repeats.shelf import Line, Shelf
from reactor.providers.predictor.vocabulary import WORD, is_comment
from reactor.text.text import split_lines
from reactor.text.tokens import indent_of, without_blanks
from reactor.workspace import syntax_of

_MOST_TRIED = 25
_GAPS_PER_SIDE = 4
_LEAST_ANCHOR_LIKENESS = 0.66
_LEAST_LIKENESS_IN_ALL = 1.2
_MOST_SIBLINGS = 12
_CLONES_PER_SIDE = 5
_ALIKE_ENOUGH = 0.5


def repeat_insertion(lesson: Lesson, shelf: Shelf) -> Iterator[Candidate]:
    """The same lines, beside a line like the one that they were put beside."""
    step, block = lesson.newest.step, lesson.newest.new
    rule = f"insert {quoted(block)}"
    for anchor, offset in _anchors(step.above, step.below):
        lines = shelf.like(anchor.strip())
        gaps = (
            line
            for line in lines[: shelf.limit(_MOST_TRIED)]
            if _is_promising(lesson, anchor.strip(), line, line.number + offset)
        )
        for rank, line in enumerate(islice(gaps, shelf.places(_GAPS_PER_SIDE))):
            gap = line.number + offset
            same = reindented(lesson.new, indent_of(anchor), line.indent)
            own = carried_over(same, _names_at(lesson, line, gap))
            for text in dict.fromkeys((own, same)):
                if not _is_there(text, line, gap, _reach(lesson)):
                    yield lesson.candidate(
                        "insertion",
                        rule,
                        line,
                        range(gap, gap),
                        replacing(line, range(gap, gap), text),
                        likeness=likeness(anchor.strip(), line.content),
                        line_length=len(line.content),
                        anchor_offset=offset,
                        places=len(lines),
                        rank=rank,
                        is_literal=text == same,
                        has_other_names=own != same,
                        is_same_indent=indent_of(anchor) == line.indent,
                        **_fit_of(text, line, gap),
                    )


def clone_siblings(lesson: Lesson, shelf: Shelf) -> Iterator[Candidate]:
    """A new name was listed beside an old one. Do the same wherever else the old one is listed."""
    code = [line.strip() for line in lesson.new if _is_code(line)]
    if not code or imbalance(lesson.newest.new):
        return
    for is_below, neighbours in ((True, lesson.above), (False, lesson.below)):
        sibling = next(filter(_is_code, neighbours), "")
        pair = next(
            (p for p in names_between(sibling, code[0]) if all(map(WORD.fullmatch, p))), None
        )
        if not pair:
            continue
        old, new = pair
        needles = dict([pair, *spellings(syllables(old), syllables(new))])
        lines = [
            line
            for needle in needles
            for line in shelf.holding(needle)[: 3 * _MOST_SIBLINGS]
            if needle in WORD.findall(line.content)
        ]
        if len(lines) > _MOST_SIBLINGS:
            continue
        others = (line for line in lines if line.content != sibling)
        for rank, line in enumerate(islice(others, shelf.places(_CLONES_PER_SIDE))):
            if span := statement_at(line):
                text = carried_over(
                    "".join(line.page.lines[span.start : span.stop]), tuple(needles.items())
                )
                gap = span.stop if is_below else span.start
                if not _is_there(text, line, gap, len(span) + 1):
                    yield lesson.candidate(
                        "sibling",
                        f"add {quoted(new)} beside {quoted(old)}",
                        line,
                        range(gap, gap),
                        replacing(line, range(gap, gap), text),
                        likeness=likeness(carried_over(sibling, (pair,)), code[0]),
                        old_and_new_likeness=likeness(old, new),
                        line_length=len(line.content),
                        anchor_offset=is_below,
                        places=len(lines),
                        rank=rank,
                        is_literal=old in line.content,
                        other_words=len(set(WORD.findall(line.content)) - needles.keys()),
                        ends_with_comma=line.content.endswith(","),
                        has_new=sum(
                            len(syntax_of(line.document).offsets(it))
                            for it in set(needles.values())
                        ),
                        **_fit_of(text, line, gap),
                    )


def _anchors(above: tuple[str, ...], below: tuple[str, ...]) -> Iterator[tuple[str, int]]:
    """The nearest line with a word on each side, and how far below it the gap is."""
    sides = (
        zip(reversed(above), range(1, 9), strict=False),
        zip(below, range(0, -9, -1), strict=False),
    )
    for side in sides:
        yield from islice((found for found in side if any(map(str.isalnum, found[0]))), 1)


def _is_promising(lesson: Lesson, anchor: str, line: Line, gap: int) -> bool:
    alike = likeness(anchor, line.content)
    return (
        alike >= _LEAST_ANCHOR_LIKENESS
        and 0 <= gap <= len(line.page.lines)
        and alike + lesson.surroundings(line, range(gap, gap))["around"] >= _LEAST_LIKENESS_IN_ALL
        and not _is_there(lesson.newest.new, line, gap, _reach(lesson))
    )


def _names_at(lesson: Lesson, line: Line, gap: int) -> Names:
    """What the lines around a gap call the things that those around the example name."""
    pairs = [
        *((it, line.page.content(gap - 1 - n), n) for n, it in enumerate(lesson.above)),
        *((it, line.page.content(gap + n), n) for n, it in enumerate(lesson.below)),
    ]
    alike = (
        pair
        for pair in sorted(pairs, key=lambda pair: pair[2])
        if likeness(pair[0], pair[1]) >= _ALIKE_ENOUGH
    )
    return tuple(name for mine, theirs, _ in alike for name in names_between(mine, theirs))


def _reach(lesson: Lesson) -> int:
    """A copy one line off counts as there, until the user shows that each line gets its own."""
    return len(lesson.new) + (not lesson.is_repeated)


def _is_there(block: str, line: Line, gap: int, reach: int) -> bool:
    around = line.page.lines[max(gap - reach, 0) : gap + reach]
    return without_blanks(block) in without_blanks("".join(around))


def _fit_of(block: str, line: Line, gap: int) -> dict[str, float]:
    lines, length = line.page.lines, len(split_lines(block))
    words = set(WORD.findall(block))
    above, below = "".join(lines[max(gap - length, 0) : gap]), "".join(lines[gap : gap + length])
    return {
        "added_length": len(block.strip()),
        "added_words": len(words),
        "repeats_neighbour": max(likeness(block, above), likeness(block, below)),
        "results_in_sight": line.page.copies[split_lines(block.strip())[0].strip()],
        "imbalance": imbalance(block),
        "example_context": 0 if _is_code(block) else 2,
    }


def _is_code(line: str) -> bool:
    return bool(WORD.search(line)) and not (is_comment(line) or line.lstrip().startswith("@"))
