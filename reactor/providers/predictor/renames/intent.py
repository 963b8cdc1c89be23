"""Whether one name in place of another is a rename, or a step in some larger change."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from reactor.providers.predictor.examples import Example
from reactor.providers.predictor.renames.rename import Rename
from reactor.syntax.names import offsets_of
from reactor.syntax.scopes import Occurrence
from reactor.syntax.table import DECLARING, Role
from reactor.text.tokens import is_word, tokenize

_CONFIRMING_USES = 2


class Intent:
    """Reads what else the user has been doing."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self._examples = examples

    def doubts(self, rename: Rename, age: int) -> list[str]:
        """The signs that it is no mere rename. Most give way once some uses have followed."""
        declarations = [site for site in rename.sites if site.name.role & DECLARING]
        uses = len(rename.sites) - len(declarations)
        signs = {"old_name_lives_on": any(self._written_again(rename, age))}
        if not uses:
            signs["other_import"] = any(_is_other_import(rename, site) for site in declarations)
        if uses < _CONFIRMING_USES:
            signs["put_aside"] = rename.new == f"_{rename.old}" and any(map(_is_data, declarations))
            signs["amid_rewrite"] = any(map(self._adjoins_rewrite, declarations))
            signs["use_rewritten"] = any(_gained(e, rename.old) < 0 for e in self._rewrites)
        return [sign for sign, is_seen in signs.items() if is_seen]

    def _written_again(self, rename: Rename, age: int) -> Iterator[bool]:
        """Whoever goes on to write the old name means to declare it again."""
        for example in self._examples:
            if (
                example.age <= age
                and example.uri in rename.reach
                and _gained(example, rename.old) > 0
            ):
                offsets = filter(example.covers, rename.remaining(example.uri))
                names = rename.documents.syntaxes[example.uri].names_among(rename.old, offsets)
                yield from (rename.is_resolved(example.uri, name) for name in names)

    def _adjoins_rewrite(self, site: Occurrence) -> bool:
        for example in self._rewrites:
            if example.uri == site.uri and example.document and example.at is not None:
                line_at = example.document.text.line_at
                first, last = (
                    line_at(example.at),
                    line_at(example.at + max(len(example.new) - 1, 0)),
                )
                if first - 1 <= line_at(site.name.start) <= last + 1:
                    return True
        return False

    @cached_property
    def _rewrites(self) -> list[Example]:
        """The examples that did more than swap words."""
        return [e for e in self._examples if _skeleton(e.old) != _skeleton(e.new)]


def _is_other_import(rename: Rename, site: Occurrence) -> bool:
    """Whether an import may now name another thing: no source in sight says that it is the same."""
    name = site.name
    if name.role & Role.MODULE:
        return name.token.type not in rename.documents.table(site.uri).variables
    return bool(name.role & Role.IMPORT) and not any(
        rename.is_edited(source) or {d.name.word for d in source.declarations} == {rename.old}
        for source in rename.as_meant.trail(*site)
        if not source.declarations[0].name.role & Role.IMPORT
    )


def _is_data(site: Occurrence) -> bool:
    """An underscore marks a variable as unused, and makes way for an attribute's property."""
    name = site.name
    is_local = name.scope and name.scope.parent and not name.role & Role.MEMBER
    return bool(is_local or name.role & Role.INFORMAL)


def _gained(example: Example, word: str) -> int:
    return len([*offsets_of(word, example.new)]) - len([*offsets_of(word, example.old)])


def _skeleton(code: str) -> list[str]:
    return ["" if is_word(token) else token for token in tokenize(code) if not token.isspace()]
