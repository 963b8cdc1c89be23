"""Java."""

from collections.abc import Sequence

from reactor.syntax.files import Files
from reactor.syntax.table import Language, Role, Rule, words

_PACKAGE = r"(?m)(?:(?:^|[\r\ufeff])package\s+|\Z)([\w.]*)"


def _locate(files: Files, importer: str, specifier: str) -> Sequence[str]:
    return files.of_package(specifier)


_TYPES = words("""
    class_declaration interface_declaration enum_declaration record_declaration
    annotation_type_declaration
""")
_COMPONENT = "record_declaration.parameters formal_parameters formal_parameter.name"

_RULES = (
    Rule(
        Role.DECLARATION | Role.IMPORT,
        "import_declaration{!asterisk} scoped_identifier.name",
        of="scope",
    ),
    Rule(Role.ACCESS, "scoped_identifier.name", of="scope"),
    Rule(Role.NONE, "scoped_identifier.scope", word="[a-z].*"),
    Rule(Role.NONE, "package_declaration \n labeled_statement"),
    Rule(Role.NONE, "break_statement \n continue_statement"),
    Rule(Role.DECLARATION, "\n".join(f"{kind}.name" for kind in _TYPES), scope="around"),
    Rule(
        Role.MEMBER,
        "method_declaration.name \n annotation_type_element_declaration.name",
        space="method",
    ),
    Rule(Role.MEMBER, _COMPONENT, space="method", shared=True),
    Rule(
        Role.MEMBER,
        f"""
        field_declaration variable_declarator.name
        constant_declaration variable_declarator.name
        {_COMPONENT}
        """,
    ),
    Rule(Role.MEMBER, "enum_constant.name", of="^enum_declaration"),
    Rule(Role.ACCESS, "method_invocation{object}.name", of="object", space="method"),
    Rule(Role.USE, "method_invocation.name", space="method"),
    Rule(Role.ACCESS, "method_reference", of="*", preceded=r"::\s*", space="method"),
    Rule(Role.ACCESS, "element_value_pair.key", of=".. .. name", space="method"),
    Rule(Role.ACCESS, "field_access.field", of="object"),
    Rule(Role.ACCESS, "scoped_type_identifier", of="*", preceded=r"\.\s*"),
    Rule(Role.ACCESS | Role.USE, "switch_label", of="^switch_expression condition"),
    Rule(
        Role.DECLARATION,
        """
        local_variable_declaration variable_declarator.name
        resource.name
        instanceof_expression.name
        """,
        visible="afterwards",
    ),
    Rule(Role.DECLARATION, "enhanced_for_statement.name", visible="in body"),
    Rule(
        Role.DECLARATION,
        """
        formal_parameter.name
        spread_parameter variable_declarator.name
        catch_formal_parameter.name
        lambda_expression.parameters
        inferred_parameters
        type_pattern
        record_pattern_component
        """,
        token="identifier",
    ),
    Rule(Role.DECLARATION, "type_parameter"),
)

_FUNCTIONS = words("""
    method_declaration constructor_declaration compact_constructor_declaration lambda_expression
""")
_BLOCKS = words("""
    block for_statement enhanced_for_statement catch_clause try_with_resources_statement
    switch_block switch_rule
""")
_BODIES = words("class_body interface_body enum_body annotation_type_body")
_INTERFACES = "interfaces type_list *"

JAVA = Language(
    family="java",
    grammar="tree_sitter_java:language",
    comments=words("line_comment block_comment"),
    strings=words("string_literal character_literal"),
    variables=words("identifier type_identifier"),
    rules=_RULES,
    patterns=frozenset(),
    signature="parameters",
    scopes={
        **dict.fromkeys(_BLOCKS | _TYPES, "block"),
        **dict.fromkeys(_FUNCTIONS, "function"),
        **dict.fromkeys(_BODIES, "namespace"),
    },
    builtins=words("""
        Appendable AssertionError AutoCloseable Boolean Byte CharSequence Character Class Cloneable
        Comparable Deprecated Double Enum Error Exception Float FunctionalInterface
        IllegalArgumentException IllegalStateException IndexOutOfBoundsException Integer
        InterruptedException Iterable Long Math NullPointerException Number NumberFormatException
        Object Override Runnable RuntimeException Short String StringBuffer StringBuilder
        SuppressWarnings System Thread ThreadLocal Throwable UnsupportedOperationException Void var
    """),
    owners={
        "class_declaration": ("superclass *", _INTERFACES),
        "interface_declaration": ("extends_interfaces type_list *",),
        "enum_declaration": (_INTERFACES,),
        "record_declaration": (_INTERFACES,),
        "annotation_type_declaration": (),
        "enum_constant": ("^enum_declaration",),
        "object_creation_expression": ("type",),
        "type_parameter": ("type_bound *",),
    },
    fields=words("variable_declarator"),
    selves=words("this"),
    supers=words("super"),
    self_is_implied=True,
    types={
        **dict.fromkeys(words("formal_parameter method_declaration cast_expression"), ("type",)),
        **dict.fromkeys(words("resource enhanced_for_statement"), ("type", "value")),
        **dict.fromkeys(words("generic_type parenthesized_expression type_pattern"), ("*",)),
        **dict.fromkeys(words("method_invocation scoped_identifier"), ("name",)),
        "variable_declarator": (".. type", ".. type=var .. declarator value"),
        "catch_formal_parameter": ("catch_type *",),
        "instanceof_expression": ("right",),
        "field_access": ("this .. object", "field"),
        "scoped_type_identifier": ("* >",),
        "array_type": ("element",),
        "array_access": ("array",),
    },
    locate=_locate,
    submodule=lambda specifier, name: f"{specifier}.{name}",
    path_starts=("scoped_identifier.scope", "import_declaration"),
    star=(r"\.\*\s*;", r"^import_declaration *=\w.*"),
    package=_PACKAGE,
    package_spans_folders=True,
    mere_use=r"(?<=\.)§(?!\s*;)|((?<=\()|(?<=new )|(?<=return ))§|§(\.|\s+(?!ext|imp|perm)\w)",
    declaring=r"(?:class|interface|enum|record)\s+",
)
