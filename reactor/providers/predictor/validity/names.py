"""Tells when a repeated swap of names would fall on a name that is known to be another."""

import re
from collections.abc import Sequence

from rapidfuzz.distance import Indel

from reactor.analysis.changes import Change
from reactor.analysis.quoted_names import may_name_code
from reactor.providers.predictor.context import Context
from reactor.providers.predictor.indentation import block_of
from reactor.providers.predictor.rule import Candidate
from reactor.syntax import File, Name
from reactor.text.names import is_compound
from reactor.text.tokens import mentions

_ALIKE_USES = 0.7
_USE = re.compile(r"([^\w\s]*|\w+) ?§(\W*\w*)")
_MOST_USES = 20


def is_on_the_wrong_name(candidate: Candidate, context: Context) -> bool:
    """Tells whether it repeats a rename, or a switch of names, where the facts say otherwise."""
    file, cause = candidate.file, candidate.cause
    if not (cause.swaps and len(cause.swaps) == len(cause.difference.parts)):
        return False
    if file.text.endswith("</", 0, candidate.edit.start) and not candidate.edit.replacements[1:]:
        return True  # A closing tag follows its own opening tag, and no other.
    for part in candidate.edit.replacements:
        old, new = file.text[part.start : part.end], part.text
        if not file.has_tree:
            return _renames_a_local(old, new, context)
        if (old, new) in context.renamed and _is_unrelated_text(file, part.start, old):
            return True
        for name in file.names_at(part.start)[-1:]:
            models = next((it for pair, it in context.renamed.items() if pair[0] == old), None)
            if not (
                _may_follow(name, models) if models else _may_switch(name, new, cause, context)
            ):
                return True
    return False


def _is_unrelated_text(file: File, at: int, word: str) -> bool:
    """Tells whether text that the rule for renames passed over is about something else."""
    is_everyday_word = file.context_at(at) == "comment" and not is_compound(word)
    return is_everyday_word or may_name_code(file, at, word)


def _renames_a_local(old: str, new: str, context: Context) -> bool:
    made = (
        (it.file, swap.at) for it in context.changes for swap in it.swaps if swap[:2] == (old, new)
    )
    return any(file and at is not None and any(block_of(file, at, new)) for file, at in made)


def _may_follow(name: Name, models: Sequence[Name]) -> bool:
    """Tells whether a name may follow the rename of other declarations.

    The rule for renames finds their own uses. Another variable may follow from its declaration if
    it is used in the same way, and another member once the user has renamed a second one.
    """
    if name.has("access") or not (name.has("member") or name.is_local):
        return False
    if len(models) > 1 or name.has("member"):
        return len(models) > 1 or (name.is_key and models[0].is_key)
    words = name.word, models[0].word
    return Indel.normalized_similarity(_uses(name, words), _uses(models[0], words)) >= _ALIKE_USES


def _may_switch(name: Name, new: str, cause: Change, context: Context) -> bool:
    """Tells whether a name may follow a change that renamed no declaration of that name."""
    if not any(swap[:2] == (name.word, new) for swap in cause.swaps):
        is_rename = any(swap[:2] in context.renamed for swap in cause.swaps)
        return (
            not (is_rename and name.has("member") and not name.is_key) or len(context.renamed) > 1
        )
    if name.declares and not name.is_key:
        made = (
            it
            for _, _, at in cause.swaps
            if cause.file and at is not None
            for it in cause.file.names_at(at)
        )
        return not any(map(context.resolver.bindings, made))
    times = sum(swap[:2] == (name.word, new) for it in context.changes for swap in it.swaps)
    return times > 1 or not _mends_a_slip(name.word, new, cause, context)


def _mends_a_slip(old: str, new: str, cause: Change, context: Context) -> bool:
    """Tells whether a line was set apart from the one above it, with a name that existed."""
    file, above = cause.file, cause.difference.step.above
    if file is None or not (above and mentions(above[-1], old)):
        return False
    is_just_written = any(
        it is not cause and new in it.difference.added_words for it in context.changes
    )
    return not is_just_written and (new in file.language.builtins or len(file.offsets(new)) > 1)


def _uses(variable: Name, words: tuple[str, str]) -> str:
    """Spells out what stands on each side of a variable, wherever its scope has it."""
    file, found = variable.file, []
    places = ((at, word) for word in words for at in file.offsets(word, variable.scope))
    for at, word in sorted(places)[:_MOST_USES]:
        start, end = file.lines.line_span(at)
        line = f"{file.text[max(start, at - 20) : at]}§{file.text[at + len(word) : end][:40]}"
        found += _USE.findall(line.strip())
    return "\n".join(map("§".join, found))
