"""The rule that carries a changed name through a pasted copy."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from reactor.analysis.changes import Change, Kind
from reactor.analysis.differences import WORD
from reactor.analysis.resolver import Foreign, Resolver
from reactor.providers.predictor.context import Context
from reactor.providers.predictor.rule import Candidate, Example, Rule
from reactor.syntax import File
from reactor.text import Edit, Replacement
from reactor.text.names import changed_alike, parts_of

_ESTIMATE = 0.85


def propose(changes: Sequence[Change], context: Context) -> Iterator[Candidate]:
    """Changes a name in the rest of a pasted copy: in every case, in longer names and in strings.

    The original stays as it is, and so do the names that a library gave.
    """
    for change in changes:
        file, swaps = change.file, [] if change.accepted else change.swaps
        if swaps and file and (copy := context.copy_around(change)):
            for old, new, _ in swaps:
                lines = defaultdict(list)
                for part in _respellings(file, copy.span, old, new, context.resolver):
                    lines[file.lines.line_at(part.start)].append(part)
                for parts in lines.values():
                    why = f"change {old} to {new} in the copy"
                    yield Candidate(file, Edit.of(parts), why, change, _ESTIMATE)


def _respellings(
    file: File, span: range, old: str, new: str, resolver: Resolver
) -> Iterator[Replacement]:
    added = set(parts_of(new)).difference(parts_of(old))
    for word in WORD.finditer(file.text, span.start, span.stop):
        file.budget.spend(2)
        is_done = word[0] == new or (added and added.issubset(parts_of(word[0])))
        text = None if is_done else new if word[0] == old else changed_alike(word[0], old, new)
        if text and not _is_fixed(file, word.start(), resolver):
            yield Replacement(*word.span(), text)


def _is_fixed(file: File, at: int, resolver: Resolver) -> bool:
    """Tells whether a word is a keyword, or the member of a type from a library."""
    if not file.has_tree or file.context_at(at) != "code":
        return False
    accesses = (name for name in file.names_at(at) if name.has("access"))
    return not file.node_at(at).raw.is_named or any(
        isinstance(resolver.owner(name), Foreign) for name in accesses
    )


RULE = Rule(
    name="Pasted copies",
    patterns=["copy"],
    triggers=Kind.NAME_REPLACED,
    propose=propose,
    max_age=30,
    is_complete=True,
    example=Example(
        "repo.py",
        before="""
            def get_user(user_id):
                return db.find("user", user_id)

            # end
        """,
        typed=[
            ("# end", 'def get_user(user_id):\n    return db.find("user", user_id)\n\n# end'),
            (")\n\ndef get_user", ")\n\ndef get_team"),
        ],
        after="""
            def get_user(user_id):
                return db.find("user", user_id)

            def get_team(team_id):
                return db.find("team", team_id)

            # end
        """,
    ),
)
