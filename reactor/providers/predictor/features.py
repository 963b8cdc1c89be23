"""What the ranker knows of a candidate, besides its rule's own evidence."""

from collections.abc import Iterable, Sequence
from itertools import count

from reactor.nes import Request
from reactor.providers.predictor.candidate import Candidate, Features
from reactor.providers.predictor.examples import Example
from reactor.providers.predictor.situation import Situation

_MERGED_BY_MAXIMUM = ("likeness", "above", "below", "around", "least_fit", "kin", "kin_streak")


def described(
    candidates: Iterable[Candidate], request: Request, examples: Sequence[Example]
) -> list[tuple[Candidate, Features]]:
    """One candidate for each different result, which all the rules that agree on it support."""
    agreeing: dict[object, list[Candidate]] = {}
    for candidate in candidates:
        edit = candidate.edit.trimmed(request.documents[candidate.uri].text.value)
        if edit:
            agreeing.setdefault((candidate.uri, edit), []).append(candidate)
    if not agreeing:
        return []
    situation, found = Situation(request, examples), []
    for group in agreeing.values():
        best = max(group, key=lambda candidate: (candidate.confidence, -candidate.age))
        lesser = {name: value for it in reversed(group) for name, value in it.evidence.items()}
        found.append((best, {**lesser, **best.evidence, **situation.of(best), **_support(group)}))
    _compare_within_rules(found)
    return found


def _support(group: list[Candidate]) -> Features:
    lessons = {(it.age, it.example): it.evidence for it in group}.values()
    ages = {candidate.age for candidate in group}
    features: Features = {f"kind {candidate.kind}": 1 for candidate in group}
    features["agreeing_rules"] = len(group)
    features["examples"] = sum(evidence.get("examples", 1) for evidence in lessons)
    features["accepted_examples"] = sum(e.get("accepted_examples", 0) for e in lessons)
    features["age"] = min(ages)
    features["streak"] = next(age for age in count() if age not in ages)
    for name in _MERGED_BY_MAXIMUM if len(group) > 1 else ():
        if values := [
            candidate.evidence[name] for candidate in group if name in candidate.evidence
        ]:
            features[name] = max(values)
    return features


def _compare_within_rules(found: list[tuple[Candidate, Features]]) -> None:
    """A rule whose places the user walked past is not one that they follow everywhere."""
    by_rule: dict[str, list[Features]] = {}
    for candidate, features in found:
        by_rule.setdefault(candidate.rule, []).append(features)
    for peers in by_rule.values():
        most_alike = max(features.get("likeness", 0) for features in peers)
        nearest = min(
            (d for it in peers if (d := it.get("lines_from_last_edit", -1)) >= 0), default=0
        )
        shared: Features = {
            "peers": len(peers),
            "peers_passed_over": sum(features.get("was_passed_over", 0) for features in peers),
            "peers_at_home": sum(features["is_in_last_document"] for features in peers),
            "rivals": len(found) - len(peers),
        }
        for features in peers:
            features.update(shared)
            features["likeness_below_best"] = most_alike - features.get("likeness", 0)
            features["is_next"] = features.get("lines_from_last_edit") == nearest
