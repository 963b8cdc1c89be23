"""Where a candidate stands to where the user has been, and to what they made of earlier ones."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from posixpath import basename, dirname, splitext

from rapidfuzz.distance import Indel

from reactor.nes import Request
from reactor.nes.request import verdicts_of
from reactor.providers.predictor.budget import is_too_large
from reactor.providers.predictor.candidate import Candidate, Features
from reactor.providers.predictor.examples import Example
from reactor.providers.predictor.repeats.naming import imbalance
from reactor.providers.predictor.vocabulary import Vocabulary, is_comment
from reactor.text.text import split_lines
from reactor.workspace import syntax_of

_RECENT_VERDICTS = 6
_LONGEST_CHANGE = 4_000
_LONGEST_BLOCK = 60
_TEST = re.compile(r"(?<![a-z])test|Test")
_BLANK_LINE = re.compile(r"\n\r?\n|\r\r")
_DEFINITION = re.compile(r"\b(?:(?:def|func|fn|function|class|public|private) |(?:it|test)\()")


class Situation:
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
        verdicts = verdicts_of(request)
        self._verdicts = Counter((it.rule, it.accepted) for it in verdicts)
        self._patterns = Counter((it.pattern, it.accepted) for it in verdicts)
        recent = [verdict.accepted for verdict in verdicts[-_RECENT_VERDICTS:]]
        self._common: Features = {
            "recent_accepts": sum(recent),
            "recent_rejects": len(recent) - sum(recent),
            "last_was_accepted": self._last.status == "accepted",
            "is_exhaustive": request.exhaustive,
            "edits": len(request.history),
            "share_accepted": sum(example.accepted for example in examples) / (len(examples) or 1),
            "share_removed": sum(not example.new for example in examples) / (len(examples) or 1),
            "last_verdict": recent[-1] if recent else 0.5,
            **(_manner_of(examples[0], request) if examples else {}),
        }
        self._vocabulary = Vocabulary(examples)
        self._by_age = {example.age: example for example in reversed(examples)}
        self._by_document: dict[str, Features] = {}
        self._echoes: dict[int, float] = {}

    def of(self, candidate: Candidate) -> Features:
        uri = candidate.uri
        document, edited = self._request.documents[uri], self._edited.get(uri, [])
        text, edit = document.text, candidate.edit
        start, end = text.line_span(edit.start)[0], text.line_span(max(edit.end - 1, edit.start))[1]
        old = new = ""
        if end - start < _LONGEST_CHANGE:
            old = text.value[start : max(end, edit.end)]
            new = edit.shifted(-start).apply(old)
        features: Features = {
            **self._of_document(uri),
            **self._vocabulary.evidence(document, old, new),
            "growth": edit.growth,
            "indent": len(old) - len(old.lstrip()),
            "is_comment": is_comment(old),
            "pattern_accepts": self._patterns[candidate.pattern, True],
            "pattern_rejects": self._patterns[candidate.pattern, False],
            "prior": candidate.confidence,
            "rule_accepts": self._verdicts[candidate.rule, True],
            "rule_rejects": self._verdicts[candidate.rule, False],
            "cause_lines": cause.lines if (cause := self._by_age.get(candidate.age)) else 0,
            "echo": self._echo(candidate.age),
        }
        if edited:
            line = text.line_at(edit.start)
            features["lines_from_last_edit"] = line - edited[0][0]
            features["lines_to_nearest_edit"] = min(
                max(a - line, line - b, 0) for a, b, _ in edited
            )
            features["edits_since_here"] = edited[0][2]
            features["lines_below_last_edit"] = line - edited[0][1]
            if abs(line - edited[0][0]) <= _LONGEST_BLOCK:
                between = text.lines(*sorted((line, edited[0][0])))
                features["blank_lines_between"] = len(_BLANK_LINE.findall(between))
                features["definitions_between"] = len(_DEFINITION.findall(between))
            features["is_just_written"] = any(a <= line < b for a, b, _ in edited)
            features["was_passed_over"] = any(
                earlier < line < later and age < candidate.age
                for (later, _, age), (earlier, _, _) in pairwise(edited)
            )
            if (
                stride := self._stride(candidate.age)
            ) and "lines_from_example" in candidate.evidence:
                features["rhythm"] = abs(features["lines_from_last_edit"] - stride)
        return features

    def _of_document(self, uri: str) -> Features:
        if uri not in self._by_document:
            last = self._last.uri
            self._by_document[uri] = self._common | {
                "is_test": _is_test(uri),
                "is_in_last_document": uri == last,
                "edits_in_document": len(self._edited.get(uri, ())),
                "is_in_same_folder": dirname(uri) == dirname(last),
                "is_same_language": splitext(uri)[1] == splitext(last)[1],
                "is_same_role": _is_test(uri) == _is_test(last),
                "name_likeness": Indel.normalized_similarity(basename(uri), basename(last)),
            }
        return self._by_document[uri]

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

    def _stride(self, age: int) -> int | None:
        """How many lines below the edit before it the example was made."""
        example, earlier = self._by_age.get(age), self._by_age.get(age + 1)
        if not (example and earlier and example.document and example.uri == earlier.uri):
            return None
        if example.at is None or earlier.at is None:
            return None
        return example.document.text.line_at(example.at) - example.document.text.line_at(earlier.at)


def _manner_of(last: Example, request: Request) -> Features:
    """What sort of edit the last one is, and whether it looks unfinished."""
    old, new, document = last.old, last.new, last.document
    features: Features = {
        "last_old_lines": len(split_lines(old)),
        "last_new_lines": len(split_lines(new)),
        "last_imbalance": imbalance(new) - imbalance(old),
    }
    if document and last.at is not None and not is_too_large(request, last.uri):
        features["last_is_garbled"] = syntax_of(document).has_errors_in(last.at, last.at + len(new))
        features["last_has_errors"] = syntax_of(document).has_errors
    return features


def _is_test(uri: str) -> bool:
    return bool(_TEST.search("/".join(uri.rsplit("/", 2)[1:])))
