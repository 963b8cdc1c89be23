"""The one check that every candidate must pass before it is shown, whichever rule proposed it."""

from reactor.providers.predictor.context import Context
from reactor.providers.predictor.rule import Candidate, Rule
from reactor.providers.predictor.validity.names import is_on_the_wrong_name
from reactor.providers.predictor.validity.result import is_result_wrong


def is_valid(rule: Rule, candidate: Candidate, context: Context) -> bool:
    """Tells whether the facts allow an edit. The session's filters then check that it parses."""
    if candidate.is_proven:
        return True
    if rule.by_likeness and (
        _is_in_original(candidate, context) or is_on_the_wrong_name(candidate, context)
    ):
        return False
    return not is_result_wrong(candidate, context, is_guess=rule.by_likeness)


def _is_in_original(candidate: Candidate, context: Context) -> bool:
    """Tells whether it repeats in the original what the user did to a pasted copy."""
    copy = context.copy_around(candidate.cause)
    return bool(copy and copy.source is candidate.file and candidate.edit.start in copy.original)
