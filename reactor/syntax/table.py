"""What a language's table says. Paths and selectors are explained in `places`."""

from collections.abc import Callable, Mapping, Sequence
from enum import IntFlag, auto
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from reactor.syntax.files import Files


class Role(IntFlag):
    """What a name does where it stands. `Rule.of` leads to the part named in brackets."""

    NONE = 0
    USE = auto()
    DECLARATION = auto()
    OUTER = auto()  # Hands the name over to a scope further out, as `nonlocal` does.
    IMPORT = auto()  # A name that another module exports [the module's specifier].
    EXPORT = auto()
    MODULE = auto()  # Stands for a whole module [its specifier].
    ALIAS = auto()  # A second name [the first].
    ELEMENT = auto()  # Takes its type from a collection [the collection].
    MEMBER = auto()  # Declares a method or field [its type, if that is declared apart].
    INFORMAL = auto()  # Declares in passing, as `self.size = 0` and `{size: 0}` do.
    ACCESS = auto()  # Refers to a member [whose].
    KEYWORD = auto()  # Refers to a parameter [the callee].

    if not TYPE_CHECKING:  # Plain integers combine thirty times as fast as flags.
        __and__, __or__ = int.__and__, int.__or__


DECLARING = Role.DECLARATION | Role.MEMBER
DEFINING = DECLARING | Role.EXPORT
"""The roles from which a rename spreads."""


class Rule(Struct, frozen=True):
    """Gives a role to the names that sit in one of the selectors, which are one to a line."""

    role: Role
    selectors: str
    of: str = ""
    """A path from the name's holder, which is the selector's innermost node, or from `§`."""
    scope: Literal["nearest", "around", "function"] = "nearest"
    """Where it is declared: `around` skips the holder, and `function` skips blocks."""
    visible: Literal["throughout", "in body", "afterwards", "outside"] = "throughout"
    """In which part of a local scope. `outside` is the scope around `of`, less `of` itself."""
    token: str = ""
    """The node type that the name must have."""
    spelled: str = "§"
    """A regex for the whole token, with § for the name."""
    word: str = ""
    preceded: str = ""
    followed: str = ""
    """Regexes for the name itself, and for the text on either side of it."""
    space: str = ""
    """Keeps apart the members that one type may give the same name: a field and a method."""
    leading: bool = False
    """Only for a name that its holder starts with."""
    shared: bool = False
    """The name has a second role, which a later rule gives."""


ScopeKind = Literal["function", "block", "class", "namespace"]
"""What a class or a namespace declares is a member too. Nested bodies cannot see into a class."""


class Language(Struct, frozen=True, kw_only=True):
    family: str
    """Languages of one family import each other."""
    grammar: str
    """The `module:function` that gives the tree-sitter grammar."""
    mend: Callable[[bytes], bytes] = bytes
    """Rewrites valid code that the grammar cannot read, and moves nothing."""
    comments: frozenset[str]
    strings: frozenset[str]
    interpolations: frozenset[str] = frozenset()
    docstring: str = ""
    """The path from a definition to the string that documents it."""

    variables: frozenset[str]
    """Tokens that are uses unless a rule says otherwise."""
    rules: Sequence[Rule]
    """The first that fits wins."""
    patterns: frozenset[str]
    """Selectors of one part that declarations may be nested in: the brackets of `(a, b) = pair`."""
    shorthands: frozenset[str] = frozenset()
    """Tokens, or their holders, that are both a key and a variable."""
    variants: Sequence[str] = ()
    """Selectors of names that are meant to be declared more than once, as overloads are."""
    signature: str = ""
    """The path to what tells overloads apart, where any function may have them."""
    scopes: Mapping[str, ScopeKind]
    unscoped: frozenset[str] = frozenset()
    """The parts of a scope, as `type.field`, that do not see what it declares."""
    rebinds: bool = False
    """Whether a second declaration in a local scope makes a new variable."""
    builtins: frozenset[str]

    owners: Mapping[str, Sequence[str]]
    """Nodes that have members, with the paths to what they inherit from."""
    fields: frozenset[str] = frozenset()
    """Holders of members that hide an inherited one of their name, and never override it."""
    interfaces: frozenset[str] = frozenset()
    """Owners that a type can implement without saying so."""
    extension: tuple[str, str, str] | None = None
    """A block that adds members to a type: a regex for its head, its node, the path to the type."""
    type_heading: str = "(?!)"
    """A regex for the start of a line that declares a type at the top level, up to its name."""
    selves: frozenset[str] = frozenset()
    self_is_implied: bool = False
    """Whether a bare name can be a member of the types around it."""
    receiver: str = ""
    """The selector of a parameter that plays the part of `selves`."""
    supers: frozenset[str] = frozenset()
    unbound: frozenset[str] = frozenset()
    """Functions in which `selves` no longer mean the class around them."""
    constructor: str = ""
    types: Mapping[str, Sequence[str]]
    """For an expression, a type or a holder: the paths to try for what its type comes from."""
    subscripts: frozenset[str] = frozenset()
    """Expressions that give an element of what `types` leads to."""
    elements: Sequence[str] = ()
    """The paths from an owner that is a collection to the type of its elements."""

    locate: Callable[[Files, str, str], Sequence[str]]
    """The files of the module that a file means by a specifier."""
    submodule: Callable[[str, str], str] | None = None
    """The specifier for a name inside a module, if that can be a module too."""
    path_starts: Sequence[str] = ()
    """Where imports are paths of names: selectors of the first, which may be an outside module."""
    exporter: str = ""
    """The statement that exports what it declares. Without one, everything is exported."""
    star: tuple[str, str]
    """A regex that finds an import of every name, and the path from there to the specifier."""
    whole_export: tuple[str, str] | None = None
    """A regex that finds where one value is made the module, and the path to that value."""
    package: str = ""
    """A regex for the package's name, if files in a folder that agree on it share a scope."""
    package_spans_folders: bool = False
    mere_use: str = ""
    """A regex that matches at § only where it declares no member and nothing at the top level."""
    declaring: str = ""
    """A regex for what precedes a declaration that the package shares. It saves parsing."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())
