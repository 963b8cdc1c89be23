"""What a language's table says of signatures. Paths are explained in `places`."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

NEVER = r"(?!)"


class Slot(Struct, frozen=True):
    """The paths from a declaration to its parts. Of several for the name, the first found wins."""

    names: Sequence[str] = ("name",)
    type: str = "type"
    value: str = "value"


class Call(Struct, frozen=True):
    callee: str = "function"
    arguments: str = "arguments"


class Grammar(Struct, frozen=True, kw_only=True):
    """Keys are node types. Regexes are matched at the start of a node's text."""

    hint: str
    """A regex that is found in every line of a signature or typed declaration, and in few more."""
    functions: Mapping[str, Slot]
    """A function's type is that of its result."""
    variables: Mapping[str, Slot]
    """Fields too."""
    parameters: Mapping[str, Slot]
    """Any other node in a list of parameters is its own name."""
    optional: str = NEVER
    """A regex for a parameter that may be left out though it has no value."""
    rest: str = NEVER
    """A regex for a parameter that takes the remaining arguments."""
    named_rest: str = NEVER
    """A regex for a parameter or an argument that stands for any number of keywords."""
    marker: str = NEVER
    """A regex for what stands among the parameters and is none."""
    receiver: str = NEVER
    """A regex for a method's first parameter, if calls give it ahead of the name."""
    unbound: str = NEVER
    """A regex for a callee that takes its receiver as the first argument after all."""
    wrapped: str = ""
    """The path from a function to a decorator that may change how it is called."""
    is_lenient: bool = False
    """Whether a call may give fewer arguments than there are parameters."""

    calls: Mapping[str, Call]
    keyword: str = ""
    """The node of an argument that has a `name` and a `value`."""
    spreads: frozenset[str] = frozenset()
    constructor: str = ""
    """Its name, unless that is the name of the class."""
    super_call: str = ""
    """The callee that stands for the constructor of the base class."""
    own: str = ""
    """What comes before the name of a field in a method."""
    assignments: Mapping[str, tuple[str, str]]
    """The paths to the target and the value."""
    results: Sequence[str] = ("return_statement",)
    """Selectors of a value that a function returns."""

    classes: Mapping[str, Sequence[str]]
    """Nodes with methods, and the paths to what they extend or implement."""
    implicit: str = ""
    """The selector of a method that types implement without saying so."""
    attached: str = ""
    """For a method that is declared apart from its type, the path to its receiver."""
    abstract_method: str = ""
    """A regex for a method that has a body and must be overridden all the same."""
    abstract_class: str = NEVER
    """A regex for a class that may leave methods unimplemented."""
    modifiers: str = NEVER
    """A regex for what an implementation leaves out of the signature."""
    stub: str
    """An implementation, from `{head}` and `{receiver}`. A tab is one level of indentation."""
    has_two_quotes: bool = False
    """Whether the strings in the stub could have single quotes as well."""
