"""What the ranker is told about a candidate."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from msgspec.structs import astuple

from reactor.providers.predictor.context import Context
from reactor.providers.predictor.ranking.situation import Situation
from reactor.providers.predictor.rule import Candidate, Resemblance, Rule

_MOST_CAUSES_COMPARED = 3


class Features(Resemblance, frozen=True, kw_only=True):
    """The ranker's inputs, besides the pattern. Changing them takes a new fit."""

    # What the rules say
    estimate: float
    agreeing: float
    """How many candidates come to this same edit."""
    examples: float
    """How many of the user's changes are the very ones that it repeats."""
    streak: float
    """How many of the last edits, without a gap, call for it."""
    peers: float
    rivals: float
    """How many other edits are in its group, and how many are not."""

    # Its cause. Changes are kin if they come to the same, as `a` to `_a` and `b` to `_b` do.
    age: float
    cause_lines: float
    cause_renames: float
    kin: float
    kin_streak: float
    kin_share: float
    echo: float
    """How much the last edit is like the one before the cause, as when a sequence is redone."""
    above: float
    around: float
    """How much the lines around it resemble those around the cause."""

    # What it does
    removed_length: float
    added_length: float
    growth: float
    line_length: float
    indent: float
    removed_words: float
    uses_of_removed: float
    uses_of_added: float
    times_erased: float
    share_erased: float
    """How often the user erased the words that it removes, and what share of them."""
    share_just_written: float
    uses_of_undeclared: float

    # Where it is
    lines_below_last_edit: float
    lines_from_cause: float
    lines_to_nearest_edit: float
    is_just_written: float
    was_passed_over: float
    is_next: float
    """Whether it is the first of its group below the last edit, and none was passed over."""
    file_name_likeness: float

    # What the user has been doing
    last_was_accepted: float
    last_is_garbled: float
    share_accepted: float
    share_removed: float
    pattern_accepts: float
    pattern_rejects: float
    group_accepts: float
    group_rejects: float
    is_exhaustive: float


class Agreement(NamedTuple):
    """The candidates that come to one and the same edit."""

    rule: Rule
    best: Candidate
    rules: Sequence[Rule]
    candidates: Sequence[Candidate]

    @staticmethod
    def of(found: list[tuple[Rule, Candidate]]) -> "Agreement":
        rule, best = max(found, key=lambda it: (it[1].estimate, -it[1].cause.age))
        return Agreement(rule, best, [it for it, _ in found], [it for _, it in found])

    def quick_score(self, recurrences: Counter[object]) -> tuple[float, float]:
        """Scores it cheaply, by what tells most about a candidate and is known already."""
        likeness = max(0, *(it.resemblance.likeness for it in self.candidates))
        agreement = min(len(self.candidates), 4) / 2
        is_literal = any(it.resemblance.is_literal > 0 for it in self.candidates)
        recurs = recurrences[self.best.cause.difference.essence] > 1
        delay = 0 if recurs else min(self.best.cause.age, 2) / 2
        return self.best.estimate, agreement + likeness + recurs + is_literal / 2 - delay


def describe(
    chosen: Sequence[Agreement], all: Sequence[Agreement], context: Context
) -> Iterator[Features]:
    """Yields the features of the chosen results."""
    if not chosen:
        return
    situation = Situation(context)
    groups: dict[str, list[Candidate]] = defaultdict(list)
    for each in all:
        groups[each.best.group].append(each.best)
    firsts = {group: situation.next_of(groups[group]) for group in {it.best.group for it in chosen}}
    made = Counter((it.old.strip(), it.new.strip()) for it in context.changes)
    for _, best, _, candidates in chosen:
        causes = list(dict.fromkeys(it.cause for it in (best, *candidates)))
        ages = {cause.age for cause in causes}
        resemblance = map(max, zip(*(astuple(it.resemblance) for it in candidates), strict=True))
        compared = (situation.beside_cause(best, it) for it in causes[:_MOST_CAUSES_COMPARED])
        yield Features(
            estimate=best.estimate,
            agreeing=len(candidates),
            examples=sum(made[cause.old.strip(), cause.new.strip()] for cause in causes),
            streak=next(age for age in count() if age not in ages),
            peers=len(groups[best.group]),
            rivals=len(all) - len(groups[best.group]),
            age=min(ages),
            is_next=any(it is best for it in firsts[best.group]),
            **dict(zip(Resemblance.__struct_fields__, resemblance, strict=True)),
            **max(compared, key=lambda it: it["around"]),
            **situation.of(best),
        )
