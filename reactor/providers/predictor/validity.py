"""The one check that every candidate must pass, whichever rule proposed it."""

import re
from collections.abc import Sequence

from rapidfuzz.distance import Indel

from reactor.providers.predictor.context import Context
from reactor.providers.predictor.rule import Candidate, Rule
from reactor.syntax import Name

_ALIKE_USES = 0.7
_USE = re.compile(r"([^\w\s]*|\w+) ?§(\W*\w*)")
_MOST_USES = 20


def is_valid(rule: Rule, candidate: Candidate, context: Context) -> bool:
    """Tells whether the facts allow an edit. The session's filters then check that it parses."""
    return not (rule.by_likeness and _renames_something_else(candidate, context))


def _renames_something_else(candidate: Candidate, context: Context) -> bool:
    """Tells whether it repeats a rename on a name that is known to be another one.

    The rule for renames finds the renamed thing's own uses. Another variable or member may follow
    suit from its declaration, if it is used in the same way or the user has renamed a second one.
    """
    file, cause = candidate.file, candidate.cause
    if not (cause.swaps and len(cause.swaps) == len(cause.difference.parts)):
        return False
    for part in candidate.edit.replacements:
        models = context.renamed.get((file.text[part.start : part.end], part.text), ())
        for name in file.names_at(part.start)[-1:] if models else ():
            if name.has("access"):
                if context.resolver.bindings(name):
                    return True
            elif not (name.has("member") or (name.is_local and _may_follow(name, models))):
                return True
    return False


def _may_follow(variable: Name, models: Sequence[Name]) -> bool:
    words = variable.word, models[0].word
    mine, theirs = _uses(variable, words), _uses(models[0], words)
    return len(models) > 1 or Indel.normalized_similarity(mine, theirs) >= _ALIKE_USES


def _uses(variable: Name, words: tuple[str, str]) -> str:
    """Spells out what stands on each side of a variable, wherever its scope has it."""
    file, found = variable.file, []
    places = ((at, word) for word in words for at in file.offsets(word, variable.scope))
    for at, word in sorted(places)[:_MOST_USES]:
        start, end = file.lines.line_span(at)
        line = f"{file.text[max(start, at - 20) : at]}§{file.text[at + len(word) : end][:40]}"
        found += _USE.findall(line.strip())
    return "\n".join(map("§".join, found))
