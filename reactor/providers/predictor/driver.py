"""Runs the rules that the changes trigger, and turns their best candidates into proposals."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from reactor.analysis.changes import Change
from reactor.nes import Proposal, Request
from reactor.nes.request import least_wanted, verdicts_of
from reactor.providers.predictor.context import Context
from reactor.providers.predictor.ranking.features import Features, Support, describe
from reactor.providers.predictor.ranking.ranker import Ranker, fitted_ranker
from reactor.providers.predictor.rule import FLOOR, PROVEN, Candidate, Rule
from reactor.providers.predictor.rules import RULES
from reactor.providers.predictor.validity import is_valid

_WORK_AFTER_AN_ACCEPT, _WORK_FOR_THE_LAST_EDIT, _WORK_FOR_OLDER_EDITS = 80_000, 30_000, 8_000
_MOST_RANKED = 6
_LIKELY = 0.45
_HOPELESS = 0.15
_BY_FACTS = {pattern for rule in RULES if not rule.by_likeness for pattern in rule.patterns}


class Rated(NamedTuple):
    confidence: float
    rule: Rule
    candidate: Candidate
    features: Features | None
    """A proven candidate needs none."""


def predict(request: Request, rules: Sequence[Rule] = RULES) -> Iterator[Proposal]:
    """Yields the proposals for a request, best first."""
    context = Context(request)
    return proposals(context, rate(context, rules, fitted_ranker()))


def rate(context: Context, rules: Sequence[Rule], ranker: Ranker) -> list[Rated]:
    """Gives a confidence to the proven candidates, and to the most promising of the others."""
    agreeing: dict[object, list[tuple[Rule, Candidate]]] = {}
    rejected = {it.rule for it in verdicts_of(context.request) if not it.accepted}
    has_proven = False
    for rule in rules:
        if has_proven and rule.by_likeness and not context.exhaustive:
            continue  # What it finds would have to wait in any case.
        for candidate in candidates_of(rule, context):
            has_proven = has_proven or (candidate.is_proven and candidate.group not in rejected)
            if edit := candidate.edit.trimmed(candidate.file.text):
                agreeing.setdefault((candidate.file, edit), []).append((rule, candidate))
    results = sorted(map(Support.of, agreeing.values()), key=Support.promise, reverse=True)
    rated = [Rated(PROVEN, it.rule, it.best, None) for it in results if it.best.is_proven]
    chosen = results[len(rated) :][: context.limit(_MOST_RANKED)]
    for it, features in zip(chosen, describe(chosen, results, context), strict=True):
        rated.append(Rated(_confidence(it, features, ranker), it.rule, it.best, features))
        for candidate in it.candidates if rated[-1].confidence >= _HOPELESS else ():
            candidate.cause.difference.was_promising = True
    for change in context.changes:
        change.difference.was_promising = bool(change.difference.was_promising)
    return rated


def candidates_of(rule: Rule, context: Context) -> list[Candidate]:
    """Runs a rule on the changes that trigger it, until it is done or its budget is spent."""
    changes = _triggering(rule, context)
    found: list[Candidate] = []
    work = _WORK_FOR_OLDER_EDITS if changes and changes[0].age else _WORK_FOR_THE_LAST_EDIT
    work = _WORK_AFTER_AN_ACCEPT if changes and context.changes[0].accepted else work
    with context.analysis.budget.limit(math.inf if context.exhaustive else work):
        for it in rule.propose(changes, context) if changes else ():
            if context.may_edit(it.file):
                group, pattern = it.group or it.explanation, it.pattern or rule.patterns[0]
                found.append(replace(it, group=group, pattern=pattern))
    return found


def _triggering(rule: Rule, context: Context) -> list[Change]:
    oldest = math.inf if rule.max_age is None or context.exhaustive else rule.max_age
    changes = [it for it in context.changes if it.age <= oldest and it.kinds & rule.triggers]
    if changes and changes[0].age and context.changes[0].is_garbled and not context.exhaustive:
        return []  # The user is in the middle of something else.
    if rule.by_likeness and changes:
        # The rule that made a change knows where else it belongs, which a likeness does not.
        verdicts = (it for it in verdicts_of(context.request) if it.accepted)
        made = {it.serial for it in verdicts if it.pattern in _BY_FACTS and it.pattern != "rename"}
        return [change for change in changes if change.serial not in made]
    return changes


def proposals(context: Context, rated: list[Rated]) -> Iterator[Proposal]:
    """Yields the valid candidates in order. Few are wanted, so each is checked only in its turn."""
    request = context.request
    rated = list(_evened(rated))
    places = Counter(it.candidate.group for it in rated if it.confidence >= _LIKELY)
    for confidence, rule, candidate, _ in sorted(rated, key=lambda it: _order(it, request)):
        if is_valid(rule, candidate, context):
            more = 0 if request.exhaustive else places[candidate.group] - 1
            yield Proposal(
                candidate.file.uri,
                candidate.edit,
                confidence=confidence,
                explanation=candidate.explanation + (f", {more} more" if more > 0 else ""),
                pattern=candidate.pattern,
                rule=candidate.group,
                cause=candidate.cause.serial,
            )
            if confidence < least_wanted(request):
                return  # This one tells the session why it has nothing to show.


def _confidence(support: Support, features: Features, ranker: Ranker) -> float:
    # In a finished change, what a refactoring leaves undone is no longer half of a move.
    if features.is_exhaustive and not support.rule.by_likeness and support.best.pattern != "rename":
        return min(features.estimate, ranker.SUREST)
    chance = ranker.chance(support.best.pattern, features)
    is_due = chance < FLOOR and not features.group_rejects
    return FLOOR if is_due and any(it.is_expected(features) for it in support.rules) else chance


def _evened(rated: list[Rated]) -> Iterator[Rated]:
    """Makes equal the places that a refactoring finds equally due, so that Tab does not jump."""
    least: dict[object, float] = {}
    for it in sorted(rated, key=lambda it: it.confidence):
        if it.confidence >= _LIKELY and not it.rule.by_likeness:
            key = it.candidate.group, it.candidate.estimate
            it = it._replace(confidence=least.setdefault(key, it.confidence))
        yield it


def _order(rated: Rated, request: Request) -> tuple[float, bool, str, bool, int]:
    """Among those as sure, it goes on downwards from the last edit, and then wraps around."""
    last, uri, start = request.history[-1], rated.candidate.file.uri, rated.candidate.edit.start
    is_above = uri == last.uri and start < last.edit.start
    return -rated.confidence, uri != request.active, uri, is_above, start
