"""TypeScript and TSX: what they add to JavaScript."""

import re

from msgspec.structs import replace

from reactor.syntax.languages.javascript import JAVASCRIPT
from reactor.syntax.table import Role, Rule, words

_GENERIC_SIGNATURE = re.compile(rb"\n[ \t]+<\s*(?:const )?\w+(?: extends |, | = )")


def _separate_signatures(source: bytes) -> bytes:
    """Without a semicolon, the grammar reads the `<T>` of an overload into the type above it."""
    mended = bytearray(source)
    for match in _GENERIC_SIGNATURE.finditer(source):
        lines = source[max(match.start() - 4000, 0) : match.start()].split(b"\n")
        code = (line.split(b"//")[0].strip() for line in reversed(lines))
        above = next((line for line in code if line and not line.startswith((b"*", b"/*"))), b"")
        if re.search(rb"(?<!=)>$|[\w\]}]$", above):
            mended[match.start() + 1] = ord(";")
    return bytes(mended)


_RULES = (
    Rule(Role.DECLARATION | Role.MODULE, "import_require_clause", of="source"),
    Rule(
        Role.MEMBER,
        """
        required_parameter{accessibility_modifier}.pattern
        optional_parameter{accessibility_modifier}.pattern
        required_parameter{readonly}{!accessibility_modifier}.pattern
        optional_parameter{readonly}{!accessibility_modifier}.pattern
        """,
        shared=True,
    ),
    Rule(
        Role.MEMBER,
        """
        public_field_definition.name
        property_signature.name
        method_signature.name
        abstract_method_signature.name
        """,
    ),
    Rule(Role.ACCESS, "nested_type_identifier.name", of="module"),
    Rule(Role.ACCESS, "nested_identifier.property", of="object"),
    Rule(Role.NONE, "required_parameter.name \n optional_parameter.name"),
    Rule(
        Role.DECLARATION,
        """
        abstract_class_declaration.name
        interface_declaration.name
        type_alias_declaration.name
        enum_declaration.name
        function_signature.name
        internal_module.name
        """,
        scope="around",
    ),
    Rule(
        Role.DECLARATION,
        """
        required_parameter.pattern
        optional_parameter.pattern
        type_parameter.name
        mapped_type_clause.name
        index_signature.name
        enum_body.name
        enum_assignment.name
        """,
    ),
    Rule(
        Role.DECLARATION,
        "infer_type",
        of="^conditional_type alternative",
        visible="outside",
    ),
)

_SIGNATURES = words("""
    function_signature method_signature abstract_method_signature call_signature
    construct_signature function_type constructor_type
""")
_BLOCKS = words("""
    abstract_class_declaration interface_declaration type_alias_declaration index_signature
    conditional_type
""")
_HERITAGE = ("class_heritage extends_clause value", "class_heritage implements_clause *")
_GENERIC_WRAPPERS = "Promise|Partial|Required|Readonly|NonNullable|Omit|Pick"

TYPESCRIPT = replace(
    JAVASCRIPT,
    grammar="tree_sitter_typescript:language_typescript",
    mend=_separate_signatures,
    strings=JAVASCRIPT.strings | words("template_literal_type"),
    interpolations=JAVASCRIPT.interpolations | words("template_type"),
    variables=JAVASCRIPT.variables | words("type_identifier"),
    rules=(*_RULES, *JAVASCRIPT.rules),
    variants=(*JAVASCRIPT.variants, "function_signature", "method_signature"),
    scopes={
        **JAVASCRIPT.scopes,
        **dict.fromkeys(_BLOCKS, "block"),
        **dict.fromkeys(_SIGNATURES, "function"),
        "enum_declaration": "namespace",
        "internal_module": "namespace",
    },
    builtins=JAVASCRIPT.builtins
    | words("""
        ArrayLike AsyncIterable Awaited Exclude Extract InstanceType Iterable Iterator NonNullable
        Omit Parameters Partial Pick PromiseLike Readonly ReadonlyArray ReadonlyMap ReadonlySet
        Record Required ReturnType
    """),
    owners={
        "class": _HERITAGE,
        "class_declaration": _HERITAGE,
        "abstract_class_declaration": _HERITAGE,
        "interface_declaration": ("extends_type_clause type",),
        "type_alias_declaration": ("value", "intersection_type *", "union_type *"),
        "object_type": (),
        "object": (
            ".. type",
            ".. as .. type_identifier",
            ".. satisfies .. type_identifier",
            ".. return .. .. .. return_type",
        ),
        "enum_declaration": (),
        "internal_module": (),
    },
    interfaces=words("interface_declaration object_type"),
    types={
        **JAVASCRIPT.types,
        **dict.fromkeys(
            words("variable_declarator public_field_definition required_parameter"),
            ("type", "value"),
        ),
        **dict.fromkeys(words("optional_parameter property_signature"), ("type",)),
        **dict.fromkeys(
            words("function_declaration method_definition method_signature arrow_function"),
            ("return_type",),
        ),
        **dict.fromkeys(words("type_annotation union_type non_null_expression"), ("*",)),
        "as_expression": ("type_identifier", "generic_type", "const .. object"),
        "nested_type_identifier": ("name",),
        "generic_type": (f"name={_GENERIC_WRAPPERS} .. type_arguments *", "name"),
    },
)

TSX = replace(TYPESCRIPT, grammar="tree_sitter_typescript:language_tsx")
