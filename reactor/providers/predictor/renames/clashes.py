"""Whether a declaration was renamed onto a name that already meant something there."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from reactor.providers.predictor.examples import Example, Swap
from reactor.syntax.effort import spend
from reactor.syntax.names import offsets_of
from reactor.syntax.scopes import Binding, Occurrence
from reactor.syntax.symbols import Symbols
from reactor.syntax.table import Role
from reactor.workspace import Snapshot, syntax_of

_LONGEST_STEP = 4_000


class Clashes:
    """Reads each document's own history, which keeps accepted edits longer than a request's."""

    def __init__(self, snapshots: Mapping[str, Snapshot], symbols: Symbols) -> None:
        self._snapshots = snapshots
        self._symbols = symbols
        self._examples = examples = cache(lambda uri, word: [*_leading_to(word, snapshots[uri])])
        self._swaps = cache(lambda uri, word: _by_offset(examples(uri, word)))

    def is_taken(self, site: Occurrence) -> bool:
        """Whether finishing the rename at `site` would make two things one."""
        if not (trail := self._symbols.trail(*site)):
            return False
        rivals = [
            found
            for found in trail[0].declarations
            if (found.uri, found.name.start) != (site.uri, site.name.start)
        ]
        rivals += self._captives(site, trail[0])
        if not rivals:
            return False
        former = self._former_words(site)
        spend(sum(10 + len(self._examples(rival.uri, rival.name.word)) for rival in rivals))
        return not all(self._is_renamed_too(rival, former) for rival in rivals)

    def _captives(self, site: Occurrence, binding: Binding) -> Iterator[Occurrence]:
        """The uses that may have meant a built-in, or something declared further out."""
        uri, word, scope = site.uri, site.name.word, site.name.scope
        syntax = syntax_of(self._snapshots[uri])
        if scope is None or syntax.table is None:
            return
        around = {place.key for place in scope.upwards()} - {scope.key}
        outside = [at for at in syntax.offsets(word) if not scope.start <= at < scope.end]
        others = syntax.names_among(word, outside)
        if word in syntax.table.builtins or any(n.scope and n.scope.key in around for n in others):
            for name in syntax.names(word, scope):
                trail = self._symbols.trail(uri, name) if name.role == Role.USE else ()
                if trail and trail[0].key == binding.key:
                    yield Occurrence(uri, name)

    def _is_renamed_too(self, rival: Occurrence, former: set[str]) -> bool:
        """Whether it took the place of one of the `former` words, or is a use that is new."""
        if not former.isdisjoint(self._former_words(rival)):
            return True
        return any(
            not _says(example.old, rival.name.word)
            and (rival.name.role == Role.USE or any(_says(example.old, word) for word in former))
            for example in self._examples(rival.uri, rival.name.word)
            if example.covers(rival.name.start)
        )

    def _former_words(self, found: Occurrence) -> set[str]:
        name = found.name
        swaps = self._swaps(found.uri, name.word)
        return {
            name.word.replace(swap.new, swap.old, 1)
            for offset in range(name.start, name.end)
            for swap in swaps.get(offset, ())
        }


def _leading_to(word: str, document: Snapshot) -> Iterator[Example]:
    """The edits that wrote `word`, or a word that it replaced, newest first."""
    words = {word}
    for age, meant in enumerate(reversed(document.history.edits)):
        for step in meant.steps if any(w in meant.after for w in words) else ():
            if len(step.new) <= _LONGEST_STEP and any(w in step.new for w in words):
                later = document.history.edits_after(meant)
                spend(50 + 3 * len(later or ()))
                example = Example(meant.uri, step, age, False, document, later)
                if not (step.is_formatting or example.is_reverted):
                    words |= {swap.old for swap in example.swaps if swap.new == word}
                    yield example


def _by_offset(examples: Iterable[Example]) -> dict[int | None, list[Swap]]:
    swaps: dict[int | None, list[Swap]] = {}
    for example in examples:
        for swap in example.swaps:
            swaps.setdefault(swap.at, []).append(swap)
    return swaps


def _says(text: str, word: str) -> bool:
    return next(offsets_of(word, text), None) is not None
