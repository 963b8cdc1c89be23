"""Repeats the insertion or the deletion of whole lines."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from rapidfuzz.distance import Indel

from reactor.providers.predictor.candidate import Candidate
from reactor.providers.predictor.examples import Example
from reactor.providers.predictor.repeats.odds import confidence
from reactor.providers.predictor.repeats.search import places_of, quoted
from reactor.text import Edit, Text
from reactor.text.text import split_lines
from reactor.text.tokens import is_word, without_blanks
from reactor.workspace import Snapshot, Step

_NEARNESS = (0.7, 0.3)


def repeat_insertions(examples: list[Example], documents: list[Snapshot]) -> Iterator[Candidate]:
    for block, alike in _grouped(e for e in examples if not e.old).items():
        newest, rule = alike[0], f"insert {quoted(alike[0].new)}"
        gaps = {
            (document.uri, document.text.line_at(at) + is_above): (
                document,
                document.text.line_at(at),
                anchor,
            )
            for is_above, lines in ((0, newest.step.below[:1]), (1, newest.step.above[-1:]))
            for anchor in lines
            for document, at in _same_lines(anchor, documents, newest.uri)
        }
        reach = len(split_lines(newest.new)) + 1
        for (uri, line), (document, anchor_line, anchor) in gaps.items():
            text = document.text
            if block in without_blanks(text.lines(line - reach, line + reach)):
                continue
            lines = _reindented(newest.new, anchor, text.lines(anchor_line, anchor_line + 1))
            at = text.line_start(line)
            if at and text.value[at - 1] not in "\r\n":
                lines = "\n" + lines.rstrip("\r\n")
            elif not lines.endswith(("\r", "\n")):
                lines += "\n"
            likeness = max(_likeness(example.step, text, line, line) for example in alike[:8])
            sure = confidence(likeness, alike, uri, len(gaps))
            yield Candidate(uri, Edit.replace(at, at, lines), rule, rule, sure, newest.age)


def repeat_deletions(examples: list[Example], documents: list[Snapshot]) -> Iterator[Candidate]:
    inserted = without_blanks("".join(example.new for example in examples))
    for block, alike in _grouped(e for e in examples if not e.new).items():
        if block in inserted:
            continue  # it was moved
        newest, rule = alike[0], f"delete {quoted(alike[0].old)}"
        lines = split_lines(newest.old)
        longest = max(range(len(lines)), key=lambda n: len(lines[n].strip()))
        places = _same_lines(lines[longest], documents, newest.uri)
        for document, at in places:
            text = document.text
            first = text.line_at(at) - longest
            end = first + len(lines)
            if first >= 0 and without_blanks(text.lines(first, end)) == block:
                likeness = max(_likeness(example.step, text, first, end) for example in alike[:8])
                sure = confidence(0.55 + 0.45 * likeness, alike, document.uri, len(places))
                edit = Edit.replace(text.line_start(first), text.line_start(end), "")
                yield Candidate(document.uri, edit, rule, rule, sure, newest.age)


def _grouped(examples: Iterable[Example]) -> dict[str, list[Example]]:
    groups = defaultdict[str, list[Example]](list)
    for example in examples:
        if any(map(is_word, block := without_blanks(example.old + example.new))):
            groups[block].append(example)
    return groups


def _same_lines(line: str, documents: list[Snapshot], first: str) -> list[tuple[Snapshot, int]]:
    content = line.strip()
    return [
        (document, at)
        for document, at in (
            places_of(content, documents, first) if any(map(is_word, content)) else []
        )
        if document.text.value[slice(*document.text.line_span(at))].strip() == content
    ]


def _likeness(step: Step, text: Text, first: int, end: int) -> float:
    """How much the lines around a place resemble those around the example."""
    above = split_lines(text.lines(first - len(step.above), first))
    below = split_lines(text.lines(end, end + len(step.below)))
    pairs = [
        *zip(_NEARNESS, reversed(step.above), reversed(above), strict=False),
        *zip(_NEARNESS, step.below, below, strict=False),
    ]
    alike = sum(w * Indel.normalized_similarity(a.strip(), b.strip()) for w, a, b in pairs)
    return alike / sum(weight for weight, _, _ in pairs) if pairs else 0.0


def _reindented(block: str, anchor: str, target: str) -> str:
    old, new = (line[: len(line) - len(line.lstrip())] for line in (anchor, target))
    return "".join(
        new + line.removeprefix(old) if line.strip() and line.startswith(old) else line
        for line in split_lines(block)
    )
