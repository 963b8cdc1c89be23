"""Python."""

import builtins
import re
from posixpath import dirname, join, normpath

from reactor.syntax.files import Files
from reactor.syntax.table import Language, Role, Rule, words

_ENDINGS = (".py", "/__init__.py", ".pyi", "/__init__.pyi")
_TESTS = re.compile(r"/tests?/(\w+/)?$")


def _locate(files: Files, importer: str, specifier: str) -> list[str]:
    tail = specifier.lstrip(".").replace(".", "/")
    if dots := len(specifier) - len(specifier.lstrip(".")):
        stem = normpath(join(dirname(importer), "../" * (dots - 1), tail))
        return [stem + ending for ending in _ENDINGS if stem + ending in files][:1]
    found = {
        path.removesuffix(tail + ending): path
        for ending in reversed(_ENDINGS)
        for path in files.ending_in(tail + ending)
    }
    # An absolute import never starts inside a package: `import types` is not `app/types.py`.
    roots = [root for root in found if f"{root}__init__.py" not in files]
    for folder in _folders_above(importer) if roots else ():
        if below := [root for root in roots if root.startswith(folder)]:
            usual = [root for root in (folder, f"{folder}src/") if root in below][:1] or below
            return [found[usual[0]]] if len(usual) == 1 else []
        if "/" in tail and _has_own(files, folder, tail.partition("/")[0]):
            break
    return []


def _folders_above(path: str) -> list[str]:
    return [path[: at + 1] for at in reversed(range(len(path))) if path[at] == "/"]


def _has_own(files: Files, folder: str, package: str) -> bool:
    """Whether a folder holds a top-level package of this name. Tests often only mirror one."""
    if f"{folder}__init__.py" in files or _TESTS.search(folder):
        return False
    paths = (*files.inside(folder + package), *files.inside(f"{folder}src/{package}"))
    return any(path.endswith(_ENDINGS) for path in paths)


def _submodule(specifier: str, name: str) -> str:
    return specifier + name if specifier.endswith(".") else f"{specifier}.{name}"


_FROM = "^import_from_statement module_name"

_GENERIC_NAMES = """
    AbstractSet AsyncContextManager AsyncGenerator AsyncIterable AsyncIterator Awaitable Callable
    ChainMap ClassVar Collection Concatenate Container ContextManager Coroutine DefaultDict Deque
    Dict Final FrozenSet Generator ItemsView Iterable Iterator KeysView List Mapping MutableMapping
    MutableSequence MutableSet NotRequired Optional OrderedDict ReadOnly Required Reversible
    Sequence Set Tuple Type TypeGuard TypeIs Union Unpack ValuesView
"""
# Outside an annotation, only the name tells `List["Node"]` from `row["Node"]`.
_GENERIC = rf"(\w+\.)*({'|'.join(_GENERIC_NAMES.split())})|dict|frozenset|list|set|tuple|type"
_TYPING = r"((typing|typing_extensions|t|tp)\.)?"
_NEW_TYPE = f"call{{function={_TYPING}(TypeVar|TypeVarTuple|ParamSpec|NewType)}}.arguments"

_RULES = (
    Rule(
        Role.DECLARATION | Role.IMPORT,
        "import_from_statement.name dotted_name",
        of=_FROM,
        visible="in body",
    ),
    Rule(Role.IMPORT, "import_from_statement aliased_import.name dotted_name", of=_FROM),
    Rule(
        Role.DECLARATION | Role.ALIAS,
        "import_from_statement aliased_import.alias",
        of="name identifier",
        visible="in body",
    ),
    Rule(
        Role.DECLARATION | Role.MODULE,
        "import_statement.name dotted_name",
        of="identifier",
        visible="in body",
        leading=True,
    ),
    Rule(Role.DECLARATION | Role.MODULE, "aliased_import.alias", of="name", visible="in body"),
    Rule(
        Role.NONE,
        """
        import_statement dotted_name
        import_from_statement dotted_name
        future_import_statement dotted_name
        aliased_import dotted_name
        relative_import dotted_name
        """,
    ),
    Rule(
        Role.DECLARATION,
        "function_definition.name \n class_definition.name",
        scope="around",
        visible="in body",
    ),
    Rule(
        Role.DECLARATION,
        """
        parameters
        lambda_parameters
        typed_parameter
        default_parameter.name
        typed_default_parameter.name
        assignment.left
        named_expression.name
        for_statement.left
        as_pattern_target
        case_pattern dotted_name{!.}
        keyword_pattern dotted_name{!.}
        union_pattern dotted_name{!.}
        splat_pattern
        case_pattern as_pattern
        type_alias_statement.left type
        type_alias_statement.left type generic_type
        """,
        scope="function",
        visible="in body",
        token="identifier",
    ),
    Rule(Role.DECLARATION, "for_in_clause.left", of="right", visible="outside"),
    Rule(Role.DECLARATION, "function_definition.type_parameters type_parameter type"),
    Rule(Role.DECLARATION, "class_definition.type_parameters type_parameter type"),
    Rule(Role.OUTER, "global_statement \n nonlocal_statement"),
    Rule(
        Role.MEMBER | Role.INFORMAL,
        """
        assignment.left attribute{object=self}.attribute
        assignment.left pattern_list attribute{object=self}.attribute
        """,
        of="object",
    ),
    Rule(Role.ACCESS, "attribute.attribute", of="object"),
    Rule(Role.ACCESS, "member_type", of="type"),
    Rule(Role.USE, "dotted_name", leading=True),
    Rule(Role.ACCESS, "dotted_name", of="identifier"),
    Rule(Role.ACCESS, "keyword_pattern", of="^class_pattern dotted_name identifier"),
    Rule(Role.KEYWORD, "keyword_argument.name", of=".. .. function"),
    Rule(
        Role.USE,
        """
        assignment{left=__all__}.right list string
        assignment{left=__all__}.right tuple string
        augmented_assignment{left=__all__}.right list string
        """,
    ),
    Rule(
        Role.NONE,
        r"""
        generic_type{identifier=Literal|Annotated} type_parameter type string
        subscript{value=(\w+\.)?(Literal|Annotated)}.subscript string
        """,
        spelled=".*",
    ),
    Rule(
        Role.USE,
        rf"""
        type string
        type list string
        type subscript.subscript list string
        type subscript.subscript string
        type subscript.subscript subscript.subscript string
        subscript{{value={_GENERIC}}}.subscript string
        subscript{{value={_GENERIC}}}.subscript list string
        class_definition.superclasses argument_list subscript{{value=.*[A-Z][a-z]+}} string
        assignment{{type={_TYPING}TypeAlias}}.right string
        call{{function={_TYPING}cast}}.arguments argument_list.first string
        {_NEW_TYPE} argument_list string
        {_NEW_TYPE} argument_list keyword_argument.value string
        """,
        spelled=r"([\w.\[\], |]*[\[, |])?§[\w.\[\], |]*",
    ),
)

PYTHON = Language(
    family="python",
    grammar="tree_sitter_python:language",
    comments=words("comment"),
    strings=words("string"),
    interpolations=words("interpolation"),
    docstring="body expression_statement string",
    variables=words("identifier"),
    rules=_RULES,
    patterns=words("""
        pattern_list tuple_pattern list_pattern list_splat_pattern dictionary_splat_pattern
        tuple list parenthesized_expression
    """),
    variants=(
        r"decorated_definition{decorator=@.*(overload|\.setter|\.deleter)} function_definition",
    ),
    scopes={
        "function_definition": "function",
        "lambda": "function",
        "class_definition": "class",
        "list_comprehension": "block",
        "set_comprehension": "block",
        "dictionary_comprehension": "block",
        "generator_expression": "block",
    },
    builtins=frozenset(dir(builtins)) | words("__file__ __class__"),
    owners={"class_definition": ("superclasses *", "superclasses subscript value")},
    selves=words("self cls"),
    supers=words("super"),
    constructor="__init__",
    types={
        "assignment": ("type", "right"),
        "named_expression": ("value",),
        "as_pattern_target": (".. call",),
        "typed_parameter": ("type",),
        "typed_default_parameter": ("type",),
        "function_definition": ("return_type",),
        "call": ("function",),
        "attribute": ("attribute",),
        "await": ("*",),
        "parenthesized_expression": ("*",),
        "type": ("*",),
        "string": ("string_content",),
        "union_type": ("*",),
        "binary_operator": ("| .. left",),
        "generic_type": ("identifier=Optional|type|Type .. type_parameter *", "identifier"),
        "subscript": (r"value=\w+\.(Optional|Type) .. subscript",),
    },
    locate=_locate,
    submodule=_submodule,
    mere_use=r"(?<=\.)§(?!\s*[=:,])|§\([^()\n]*\)[ \t]*[\r\n,.)]",
    star=(r"import[ \t]*\*", ".. module_name"),
)
