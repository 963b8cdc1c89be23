"""What is still to do in a file, and whether an edit is part of it."""

from collections import Counter
from functools import cached_property
from itertools import accumulate
from typing import Literal

from rapidfuzz.distance import Indel

from reactor.text import Edit, Replacement, Text
from reactor.text.diff import differing_runs
from reactor.text.text import split_lines
from reactor.text.tokens import tokenize, without_blanks
from reactor.workspace.steps import steps_between

Judgement = Literal["right", "partly right", "wrong"]


class Remainder:
    def __init__(self, text: Text, goal: str) -> None:
        self.text, self._goal = text, goal

    @cached_property
    def steps(self) -> list[Replacement]:
        steps, growth = [], 0
        for step in steps_between(self.text.value, self._goal) if self._differs else ():
            start = step.start - growth
            steps.append(Replacement(start, start + len(step.old), step.new))
            growth += steps[-1].growth
        return steps

    def is_formatting(self, step: Replacement) -> bool:
        return without_blanks(self.text.value[step.start : step.end]) == without_blanks(step.text)

    def judge(self, edit: Edit) -> Judgement:
        """Right if the goal needs all of it, and it finishes a line. Else at best partly right."""
        if not self._differs:
            return "wrong"
        whole = edit.as_one(self.text.value)
        if self._mends_lines(whole):
            return "partly right" if self.is_formatting(whole) else "right"
        for start, end, wanted in self._runs:
            if start <= whole.start and whole.end <= end:
                old = self.text.value[start:end]
                new = edit.shifted(-start).apply(old)
                if _is_on_the_way(*map(tokenize, (old, new, wanted))):
                    was, now, goal = map(split_lines, (old, new, wanted))
                    finishes = Indel.distance(now, goal) < Indel.distance(was, goal)
                    return "right" if finishes else "partly right"
        return "wrong"

    def _mends_lines(self, whole: Replacement) -> bool:
        text, (lines, goal) = self.text, self._lines
        first, last = text.line_at(whole.start), text.line_at(whole.end) + 1
        new = split_lines(
            Edit((whole,)).shifted(-text.line_start(first)).apply(text.lines(first, last))
        )
        if not Counter(new) - Counter(lines[first:last]) <= self._wanted_lines:
            return False
        return _is_on_the_way(lines, [*lines[:first], *new, *lines[last:]], goal)

    @cached_property
    def _differs(self) -> bool:
        return self.text.value != self._goal

    @cached_property
    def _lines(self) -> tuple[list[str], list[str]]:
        return split_lines(self.text.value), split_lines(self._goal)

    @cached_property
    def _runs(self) -> list[tuple[int, int, str]]:
        lines, goal = self._lines
        starts = list(accumulate(map(len, lines), initial=0))
        return [
            (starts[i], starts[j], "".join(goal[k:m])) for i, j, k, m in differing_runs(lines, goal)
        ]

    @cached_property
    def _wanted_lines(self) -> Counter[str]:
        return Counter(line for _, _, wanted in self._runs for line in split_lines(wanted))


def _is_on_the_way(start: list[str], via: list[str], goal: list[str]) -> bool:
    made = Indel.distance(start, via)
    return made > 0 and made + Indel.distance(via, goal) == Indel.distance(start, goal)
