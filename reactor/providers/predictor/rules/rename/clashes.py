"""Tells whether a declaration was renamed onto a name that already meant something there."""

from collections.abc import Container, Iterator

from reactor.analysis.overloads import parameter_types
from reactor.analysis.resolver import Resolver
from reactor.analysis.scopes import Binding
from reactor.providers.predictor.context import Context
from reactor.syntax import Name, Node
from reactor.text.tokens import mentions


def is_taken(site: Name, old: str, edited: Container[Node], context: Context) -> bool:
    """Tells whether finishing the rename at `site` would make two things one.

    The `edited` tokens are known to have said `old`.
    """
    if not (bindings := context.resolver.bindings(site)):
        return False
    rivals = [*bindings[0].declarations]
    if site.file.language.overloads:
        rivals = [it for it in rivals if parameter_types(it) == parameter_types(site)]
    rivals += _captured(site, bindings[0], context.resolver)
    if not (rivals := [it for it in rivals if it.token not in edited]):
        return False
    former = {old} | _former_words(site, context)
    return not all(_is_renamed_too(rival, former, context) for rival in rivals)


def _captured(site: Name, binding: Binding, resolver: Resolver) -> Iterator[Name]:
    """Yields the uses that may have meant a built-in, or something declared further out."""
    file, word, scope = site.file, site.word, site.scope
    if scope is None:
        return
    outer = (
        name
        for node in scope.ancestors()
        if node is not scope
        for name in resolver.declared_in(node, word)
    )
    if word in file.language.builtins or any(outer):
        for name in file.names(word, file.offsets(word, scope)):
            found = resolver.bindings(name) if name.is_plain_reference else ()
            if found and found[0].key == binding.key:
                yield name


def _is_renamed_too(rival: Name, former: set[str], context: Context) -> bool:
    """Tells whether a name took the place of one of the `former` words, or is a new use."""
    return not former.isdisjoint(_former_words(rival, context)) or any(
        not mentions(change.old, rival.word)
        and (rival.is_plain_reference or any(mentions(change.old, word) for word in former))
        for change in context.changes_near(rival.file, rival.word)
        if change.covers(rival.start)
    )


def _former_words(name: Name, context: Context) -> set[str]:
    words, changes = {name.word}, context.changes_near(name.file, name.word)
    name.file.budget.spend(len(changes) // 4)
    for change in changes:
        for old, new, at in change.swaps if change.covers(name.start) else ():
            if at is not None and name.start <= at < name.end:
                words.add(name.word.replace(new, old, 1))
    return words - {name.word}
