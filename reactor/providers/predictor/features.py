"""What the ranker knows of a candidate, besides its rule's own evidence."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, pairwise
from posixpath import basename, dirname, splitext

from rapidfuzz.distance import Indel

from reactor.nes import Request
from reactor.providers.predictor.candidate import Candidate
from reactor.providers.predictor.examples import Example

Features = dict[str, float]

_RECENT_VERDICTS = 6
_MERGED_BY_MAXIMUM = ("likeness", "above", "below", "around", "least_fit")


def described(
    candidates: Iterable[Candidate], request: Request, examples: Sequence[Example]
) -> Iterator[tuple[Candidate, Features]]:
    """One candidate for each different result, which all the rules that agree on it support."""
    agreeing: dict[object, list[Candidate]] = {}
    for candidate in candidates:
        edit = candidate.edit.trimmed(request.documents[candidate.uri].text.value)
        if edit:
            agreeing.setdefault((candidate.uri, edit), []).append(candidate)
    situation = _Situation(request, examples) if agreeing else None
    for group in agreeing.values():
        assert situation
        best = max(group, key=lambda candidate: (candidate.confidence, -candidate.age))
        features = {**best.evidence, **situation.of(best), **_support(group)}
        yield best, features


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


class _Situation:
    """Where the user has been, and what they made of earlier suggestions."""

    def __init__(self, request: Request, examples: Sequence[Example]) -> None:
        self._request, self._last = request, request.history[-1]
        self._edited: dict[str, list[tuple[int, int, int]]] = {}
        for example in examples:
            lines = self._edited.setdefault(example.uri, [])
            if example.document and example.at is not None:
                line_at = example.document.text.line_at
                lines.append(
                    (line_at(example.at), line_at(example.at + len(example.new)), example.age)
                )
        self._verdicts = Counter((verdict.rule, verdict.accepted) for verdict in request.verdicts)
        recent = [verdict.accepted for verdict in request.verdicts[-_RECENT_VERDICTS:]]
        self._common: Features = {
            "recent_accepts": sum(recent),
            "recent_rejects": len(recent) - sum(recent),
            "last_was_accepted": self._last.status == "accepted",
            "is_exhaustive": request.exhaustive,
            "edits": len(request.history),
            "share_accepted": sum(example.accepted for example in examples) / (len(examples) or 1),
            "share_removed": sum(not example.new for example in examples) / (len(examples) or 1),
        }
        self._by_age = {example.age: example for example in reversed(examples)}
        self._echoes: dict[int, float] = {}

    def of(self, candidate: Candidate) -> Features:
        uri, last = candidate.uri, self._last
        edited = self._edited.get(uri, [])
        features: Features = {
            **self._common,
            "prior": candidate.confidence,
            "rule_accepts": self._verdicts[candidate.rule, True],
            "rule_rejects": self._verdicts[candidate.rule, False],
            "is_in_last_document": uri == last.uri,
            "edits_in_document": len(edited),
            "is_in_same_folder": dirname(uri) == dirname(last.uri),
            "is_same_language": splitext(uri)[1] == splitext(last.uri)[1],
            "is_same_role": _is_test(uri) == _is_test(last.uri),
            "name_likeness": self._name_likeness(uri),
            "echo": self._echo(candidate.age),
        }
        if edited:
            line = self._request.documents[uri].text.line_at(candidate.edit.start)
            features["lines_from_last_edit"] = line - edited[0][0]
            features["lines_to_nearest_edit"] = min(
                max(a - line, line - b, 0) for a, b, _ in edited
            )
            features["is_just_written"] = any(a <= line < b for a, b, _ in edited)
            features["was_passed_over"] = any(
                earlier < line < later and age < candidate.age
                for (later, _, age), (earlier, _, _) in pairwise(edited)
            )
            if (
                before := self._before(candidate.age)
            ) and "lines_from_example" in candidate.evidence:
                features["rhythm"] = abs(features["lines_from_last_edit"] - before)
        return features

    def _name_likeness(self, uri: str) -> float:
        return Indel.normalized_similarity(basename(uri), basename(self._last.uri))

    def _echo(self, age: int) -> float:
        """How much the last edit is like the one before the example: is a sequence being redone?"""
        if age not in self._echoes:
            earlier, last = self._by_age.get(age + 1), self._by_age.get(0)
            self._echoes[age] = (
                Indel.normalized_similarity(
                    f"{earlier.old}\0{earlier.new}", f"{last.old}\0{last.new}"
                )
                if earlier and last
                else 0.0
            )
        return self._echoes[age]

    def _before(self, age: int) -> int | None:
        """How many lines below the edit before it the example was made."""
        example, earlier = self._by_age.get(age), self._by_age.get(age + 1)
        if not (example and earlier and example.document and example.uri == earlier.uri):
            return None
        if example.at is None or earlier.at is None:
            return None
        return example.document.text.line_at(example.at) - example.document.text.line_at(earlier.at)


def _is_test(uri: str) -> bool:
    return "test" in "/".join(uri.rsplit("/", 2)[1:]).lower()
