"""JavaScript, with JSX and CommonJS."""

import re
from posixpath import dirname, join, normpath

from reactor.syntax.files import Files, nearest
from reactor.syntax.table import Language, Role, Rule, words

_EXTENSIONS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".d.ts")
_ENDINGS = (*_EXTENSIONS, *(f"/index{extension}" for extension in _EXTENSIONS))


def _locate(files: Files, importer: str, specifier: str) -> list[str]:
    if specifier.startswith("."):
        exact = normpath(join(dirname(importer), specifier))
        stem = re.sub(r"\.[cm]?jsx?$", "", exact)
        paths = (exact, *(stem + ending for ending in _ENDINGS))
        return [path for path in paths if path in files][:1]
    if "/" not in specifier:
        return []
    # A bundler's alias for a source folder, such as `@/cart` or `src/cart`.
    tail = re.sub(r"^[@~#]/|\.[cm]?jsx?$", "", specifier)
    return nearest((path for end in _ENDINGS for path in files.ending_in(tail + end)), importer)


_LOADS = r"variable_declarator{value=(require|await\s+import)\([^()]*\)}.name"
_LOADED = "^variable_declarator value"
_EXPORTS = r"assignment_expression{left=module\.exports}.right object"
_KEY = "shorthand_property_identifier"
_PATTERN_KEY = "shorthand_property_identifier_pattern"

_MODULE_RULES = (
    Rule(
        Role.DECLARATION | Role.IMPORT,
        "import_specifier{!alias}.name",
        of="^import_statement source",
    ),
    Rule(Role.IMPORT, "import_specifier.name", of="^import_statement source"),
    Rule(Role.DECLARATION | Role.ALIAS, "import_specifier.alias", of="name"),
    Rule(Role.DECLARATION | Role.MODULE, "namespace_import", of="^import_statement source"),
    Rule(Role.DECLARATION, "import_clause"),
    Rule(
        Role.EXPORT | Role.IMPORT,
        "export_statement{source} export_clause export_specifier{!alias}.name",
        of="^export_statement source",
    ),
    Rule(
        Role.IMPORT,
        "export_statement{source} export_clause export_specifier.name",
        of="^export_statement source",
    ),
    Rule(Role.EXPORT | Role.USE, "export_specifier{!alias}.name"),
    Rule(Role.EXPORT | Role.ALIAS, "export_specifier.alias", of="name"),
    Rule(Role.EXPORT | Role.MODULE, "namespace_export", of="^export_statement source"),
    Rule(
        Role.DECLARATION | Role.IMPORT,
        f"{_LOADS} object_pattern \n {_LOADS} object_pattern object_assignment_pattern.left",
        of=_LOADED,
    ),
    Rule(Role.DECLARATION | Role.ALIAS, f"{_LOADS} object_pattern pair_pattern.value", of="key"),
    Rule(Role.IMPORT, f"{_LOADS} object_pattern pair_pattern.key", of=_LOADED),
    Rule(Role.DECLARATION | Role.MODULE, _LOADS, of="value"),
    Rule(Role.IMPORT, r"member_expression{object=require\([^()]*\)}.property", of="object"),
    Rule(Role.EXPORT | Role.USE, _EXPORTS, token=_KEY),
    Rule(
        Role.EXPORT,
        rf"""
        {_EXPORTS} pair.key
        {_EXPORTS} method_definition.name
        assignment_expression.left member_expression{{object=(module\.)?exports}}.property
        """,
    ),
)

_MEMBER_RULES = (
    Rule(Role.MEMBER | Role.INFORMAL, "object", token=_KEY, shared=True),
    Rule(Role.MEMBER | Role.INFORMAL, "pair.key", token="property_identifier"),
    Rule(
        Role.MEMBER,
        r"""
        method_definition.name
        field_definition.property
        assignment_expression.left member_expression{object=\w+\.prototype}.property
        """,
    ),
    Rule(
        Role.MEMBER | Role.INFORMAL,
        "assignment_expression.left member_expression{this}.property",
        of="object",
    ),
    Rule(Role.ACCESS, "member_expression.property", of="object"),
    Rule(
        Role.ACCESS,
        "object_pattern \n object_assignment_pattern.left",
        of="^object_pattern ..",
        token=_PATTERN_KEY,
        shared=True,
    ),
    Rule(Role.ACCESS, "pair_pattern.key", of=".. .."),
    Rule(Role.ACCESS, "jsx_attribute", token="property_identifier"),
    Rule(
        Role.NONE,
        """
        jsx_opening_element{identifier=[a-z].*}.name
        jsx_closing_element{identifier=[a-z].*}.name
        jsx_self_closing_element{identifier=[a-z].*}.name
        """,
    ),
)

_VARIABLE_RULES = (
    Rule(
        Role.DECLARATION,
        "variable_declaration variable_declarator.name \n for_in_statement{var}.left",
        scope="function",
    ),
    Rule(
        Role.DECLARATION,
        """
        function_declaration.name
        generator_function_declaration.name
        class_declaration.name
        """,
        scope="around",
    ),
    Rule(
        Role.DECLARATION,
        """
        variable_declarator.name
        for_in_statement{let}.left
        for_in_statement{const}.left
        formal_parameters
        arrow_function.parameter
        catch_clause.parameter
        function_expression.name
        generator_function.name
        class.name
        """,
    ),
)

_FUNCTIONS = words(
    "function_declaration function_expression generator_function generator_function_declaration"
)
_BLOCKS = words("""
    statement_block for_statement for_in_statement catch_clause switch_body class class_declaration
""")

JAVASCRIPT = Language(
    family="javascript",
    grammar="tree_sitter_javascript:language",
    comments=words("comment html_comment hash_bang_line"),
    strings=words("string template_string regex jsx_text"),
    interpolations=words("template_substitution"),
    variables=words(f"identifier {_KEY} {_PATTERN_KEY}"),
    rules=(*_MODULE_RULES, *_MEMBER_RULES, *_VARIABLE_RULES),
    patterns=words("""
        object_pattern array_pattern rest_pattern pair_pattern.value assignment_pattern.left
        object_assignment_pattern.left
    """),
    shorthands=words(f"{_KEY} {_PATTERN_KEY}"),
    variants=("method_definition{get}", "method_definition{set}"),
    scopes={
        **dict.fromkeys(_BLOCKS, "block"),
        **dict.fromkeys(_FUNCTIONS, "function"),
        "arrow_function": "function",
        "method_definition": "function",
    },
    builtins=words("""
        AbortController AbortSignal Array ArrayBuffer BigInt Blob Boolean Buffer DataView Date
        Element Error Event File FormData Function HTMLElement Headers Infinity Intl JSON Map Math
        NaN Number Object Promise Proxy RangeError ReadableStream Reflect RegExp Request Response
        Set String Symbol SyntaxError TextDecoder TextEncoder TypeError URL URLSearchParams
        Uint8Array WeakMap WeakRef WeakSet WebSocket WritableStream __dirname __filename afterAll
        afterEach arguments atob beforeAll beforeEach btoa clearInterval clearTimeout console crypto
        decodeURI decodeURIComponent describe document encodeURI encodeURIComponent expect exports
        fetch global globalThis isFinite isNaN it localStorage location module navigator parseFloat
        parseInt performance process queueMicrotask require self setImmediate setInterval setTimeout
        structuredClone test undefined window
    """),
    owners={
        "class": ("class_heritage *",),
        "class_declaration": ("class_heritage *",),
        "object": (),
    },
    selves=words("this"),
    supers=words("super"),
    unbound=_FUNCTIONS,
    types={
        "variable_declarator": ("value",),
        "field_definition": ("value",),
        "pair": ("value",),
        "assignment_expression": ("right",),
        "new_expression": ("constructor",),
        "call_expression": (r"function=Object\.(freeze|seal) .. arguments *", "function"),
        "member_expression": ("property",),
        "await_expression": ("*",),
        "parenthesized_expression": ("*",),
    },
    locate=_locate,
    exporter="export_statement",
    whole_export=(r"module\.exports\s*=", r".. .. left=module\.exports .. right"),
    mere_use=r"(?<=[^.]\.)§(?!\s*=)",
    star=(r"export\s*(?:type\s*)?\*\s*from", ".. source"),
)
