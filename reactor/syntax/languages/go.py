"""Go."""

import re
from collections.abc import Iterator
from posixpath import dirname

from reactor.syntax.files import Files, agreement, nearest
from reactor.syntax.table import Language, Role, Rule, words

_STANDARD_TREES = words("""
    archive compress container crypto database debug encoding go hash html image index io log math
    mime net os path regexp runtime sync testing text time unicode
""")


def _locate(files: Files, importer: str, specifier: str) -> list[str]:
    modules = dict(_modules(files))
    if any(importer.startswith(f"{root}/") for root in modules):
        folders = [
            root + specifier.removeprefix(module)
            for root, module in modules.items()
            if f"{specifier}/".startswith(f"{module}/")
        ]
    else:
        folders = _likeliest_folders(files, specifier)
    return [
        path
        for folder in nearest(folders, importer)
        for path in files.inside(folder)
        if path.endswith(".go")
    ]


def _modules(files: Files) -> Iterator[tuple[str, str]]:
    for path in files.ending_in("go.mod"):
        if match := re.search(r'\bmodule\s+"?([^\s"]+)', re.sub("//.*", "", files.read(path))):
            yield dirname(path), match[1]


def _likeliest_folders(files: Files, specifier: str) -> list[str]:
    """With no go.mod in sight, the folders that end most like the import path."""
    if "/" not in specifier or specifier.partition("/")[0] in _STANDARD_TREES:
        return []
    segments = re.sub(r"/v\d+$", "", specifier).split("/")[::-1]
    shared = {folder: agreement(segments, folder.split("/")[::-1]) for folder in files.folders}
    most = max(shared.values())
    return [folder for folder, count in shared.items() if count == most > 0]


_KEY = "literal_value keyed_element.key literal_element"

_RULES = (
    Rule(Role.DECLARATION | Role.MODULE, "import_spec.name", of="path"),
    Rule(
        Role.DECLARATION | Role.MODULE,
        "import_spec{!name}.path interpreted_string_literal",
        of="*",
        spelled=r"(.*[/-])?§([/.]v\d+|-go)?",
    ),
    Rule(Role.NONE, "package_clause"),
    Rule(Role.DECLARATION, "function_declaration.name \n type_spec.name", scope="around"),
    Rule(Role.DECLARATION, "type_alias.name", scope="around"),
    Rule(
        Role.DECLARATION,
        """
        var_spec.name
        const_spec.name
        short_var_declaration.left
        receive_statement{:=}.left
        """,
        visible="afterwards",
    ),
    Rule(
        Role.DECLARATION | Role.ELEMENT, "range_clause{:=}.left", of="right", visible="afterwards"
    ),
    Rule(Role.DECLARATION, "type_switch_statement.alias", of="value", visible="outside"),
    Rule(
        Role.DECLARATION,
        "parameter_declaration.name \n variadic_parameter_declaration.name",
        visible="in body",
    ),
    Rule(
        Role.DECLARATION,
        """
        type_parameter_declaration.name
        method_declaration.receiver parameter_list parameter_declaration generic_type type_arguments type_elem
        method_declaration.receiver parameter_list parameter_declaration pointer_type generic_type type_arguments type_elem
        """,  # noqa: E501
    ),
    Rule(Role.MEMBER, "method_declaration.name", of="receiver * type"),
    Rule(Role.MEMBER, "field_declaration.name \n method_elem.name"),
    Rule(Role.ACCESS, "selector_expression.field", of="operand"),
    Rule(Role.ACCESS, "qualified_type.name", of="package"),
    Rule(
        Role.USE,
        f"""
        composite_literal{{map_type}} {_KEY}
        composite_literal{{slice_type}} {_KEY}
        composite_literal{{array_type}} {_KEY}
        composite_literal{{implicit_length_array_type}} {_KEY}
        """,
    ),
    # A key is a field, unless the literal's type turns out to be a map.
    Rule(Role.ACCESS | Role.USE, f"composite_literal {_KEY}", of="^composite_literal type"),
    Rule(
        Role.ACCESS | Role.USE,
        f"composite_literal literal_value literal_element {_KEY}",
        of="^composite_literal type element",
    ),
    Rule(
        Role.ACCESS | Role.USE,
        f"composite_literal literal_value keyed_element.value literal_element {_KEY}",
        of="^composite_literal type value",
    ),
    Rule(Role.ACCESS, _KEY),
)

_FUNCTIONS = words("function_declaration method_declaration func_literal function_type method_elem")
_BLOCKS = words("""
    block if_statement for_statement expression_switch_statement type_switch_statement
    expression_case type_case communication_case default_case type_spec type_alias
""")

GO = Language(
    family="go",
    grammar="tree_sitter_go:language",
    comments=words("comment"),
    strings=words("interpreted_string_literal raw_string_literal rune_literal"),
    variables=words("identifier type_identifier package_identifier"),
    rules=_RULES,
    patterns=words("expression_list"),
    scopes={**dict.fromkeys(_BLOCKS, "block"), **dict.fromkeys(_FUNCTIONS, "function")},
    builtins=words("""
        any append bool byte cap clear close comparable complex complex64 complex128 copy delete
        error float32 float64 imag int int8 int16 int32 int64 len make max min new panic print
        println real recover rune string uint uint8 uint16 uint32 uint64 uintptr
    """),
    receiver="method_declaration.receiver parameter_list parameter_declaration",
    owners={
        "type_spec": (r"type=[^\[]*|(struct|interface)\b.*",),
        "struct_type": (r"field_declaration_list field_declaration=\*?[\w.]+ type",),
        "interface_type": ("type_elem *",),
    },
    fields=words("field_declaration"),
    interfaces=words("interface_type"),
    types={
        **dict.fromkeys(
            words("""
                parameter_declaration field_declaration composite_literal generic_type type_alias
                type_assertion_expression
            """),
            ("type",),
        ),
        **dict.fromkeys(words("function_declaration method_declaration method_elem"), ("result",)),
        **dict.fromkeys(
            words("pointer_type parenthesized_expression expression_list parameter_list"), ("*",)
        ),
        # Slices and maps have no members, so each can stand for its elements.
        "slice_type": ("element",),
        "map_type": ("value",),
        "index_expression": ("operand",),
        "var_spec": ("type", "value"),
        "short_var_declaration": ("right",),
        "call_expression": ("function=new|make .. arguments *", "function"),
        "unary_expression": ("operand",),
        "selector_expression": ("field",),
        "qualified_type": ("name",),
    },
    subscripts=words("index_expression"),
    elements=("type element", "type value"),
    locate=_locate,
    mere_use=r"(?<=\.)§",
    star=(r'\.[ \t]+"', "^import_spec path"),
    package=r"(?m)(?:^|[\r\ufeff])package[ \t]+(\w+)",
)
