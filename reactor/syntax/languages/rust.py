"""Rust."""

from posixpath import basename, dirname

from reactor.syntax.files import Files, nearest
from reactor.syntax.table import Language, Role, Rule, words

_CRATE_ROOTS = ("lib.rs", "main.rs")


def _locate(files: Files, importer: str, specifier: str) -> list[str]:
    """A module is taken as the folder that holds, or would hold, its submodules."""
    is_index = basename(importer) in ("mod.rs", "build.rs", *_CRATE_ROOTS)
    folder = dirname(importer) if is_index else importer.removesuffix(".rs")
    segments = specifier.split("::")
    if segments[0] == "crate":
        folder, segments = _crate_of(files, importer), segments[1:]
    elif not _files_of(files, f"{folder}/{segments[0]}"):
        if crates := nearest(_crates_named(files, segments[0]), importer):
            folder, segments = crates[0], segments[1:]
        elif segments[0] not in ("self", "super"):
            folder = dirname(importer)  # A test or an example is the root of its own crate.
    for segment in segments:
        folder = {"self": folder, "super": dirname(folder)}.get(segment, f"{folder}/{segment}")
    # Inside `mod tests { }`, `super` is the file itself.
    return _files_of(files, folder) + [importer] * (specifier == "super")


def _files_of(files: Files, folder: str) -> list[str]:
    paths = (f"{folder}.rs", *(f"{folder}/{name}" for name in ("mod.rs", *_CRATE_ROOTS)))
    return [path for path in paths if path in files]


def _crate_of(files: Files, path: str) -> str:
    folder = dirname(path)
    while folder != "/":
        if basename(folder) == "src" or any(f"{folder}/{root}" in files for root in _CRATE_ROOTS):
            return folder
        folder = dirname(folder)
    return dirname(path)


def _crates_named(files: Files, name: str) -> list[str]:
    sources = {folder[: folder.rindex("/src") + 4] for folder in files.folders if "/src" in folder}
    return sorted(folder for folder in sources if folder.replace("-", "_").endswith(f"/{name}/src"))


_LISTED = "^use_list .. path"
_WITH_SELF = r"scoped_use_list{list=.*[^\w:]self\s*[,\x7d].*}.path"

_IMPORT_RULES = (
    Rule(
        Role.DECLARATION | Role.IMPORT,
        f"""
        use_declaration scoped_identifier.name
        use_list scoped_identifier.name
        {_WITH_SELF} scoped_identifier.name
        """,
        of="path",
    ),
    Rule(Role.DECLARATION | Role.IMPORT, f"use_list \n use_list {_WITH_SELF}", of=_LISTED),
    Rule(Role.DECLARATION | Role.ALIAS, "use_as_clause{scoped_identifier}.alias", of="path name"),
    Rule(Role.DECLARATION | Role.ALIAS, "use_as_clause.alias", of="path"),
    Rule(
        Role.ACCESS,
        "\n".join(
            f"use_list {item} {'scoped_identifier.path ' * depth}"
            for item in (
                "scoped_identifier.path",
                "scoped_use_list.path",
                "use_as_clause.path",
                "use_wildcard",
            )
            for depth in range(3)
        ),
        of=_LISTED,
    ),
    Rule(Role.DECLARATION | Role.MODULE, "mod_item{!body}.name", of="name", scope="around"),
)

_MEMBER_RULES = (
    Rule(
        Role.MEMBER,
        "\n".join(
            f"{owner} declaration_list {item}.name"
            for owner in ("impl_item", "trait_item")
            for item in (
                "function_item",
                "function_signature_item",
                "const_item",
                "type_item",
                "associated_type",
            )
        ),
    ),
    Rule(Role.MEMBER, "enum_variant.name", of="^enum_item"),
    Rule(Role.MEMBER, "field_declaration.name", space="field"),
    Rule(Role.ACCESS, "scoped_identifier.name \n scoped_type_identifier.name", of="path"),
    Rule(Role.ACCESS, "type_binding.name", of="^generic_type"),
    Rule(
        Role.ACCESS,
        """
        call_expression.function field_expression.field
        generic_function.function field_expression.field
        """,
        of="value",
    ),
    Rule(Role.ACCESS, "field_expression.field", of="value", space="field"),
    Rule(Role.ACCESS, "field_initializer.field", of=".. .. name", space="field"),
    Rule(Role.ACCESS, "shorthand_field_initializer", of=".. .. name", space="field", shared=True),
    Rule(Role.ACCESS, "field_pattern{pattern}.name", of=".. type", space="field"),
    Rule(Role.ACCESS, "field_pattern.name", of=".. type", space="field", shared=True),
)

_FORMATS = r"(\w+::)*(e?print(ln)?|write(ln)?|format\w*|panic|todo|unreachable|unimplemented"
_FORMATS += r"|(debug_)?assert|trace|debug|info|warn|error|anyhow|bail|ensure)"
_CAPTURE = r"(?s:(.*[^{])?(\{\{)*\{§(:[^{}]*)?\}.*)"

# The arguments of a macro are bare tokens, so a name's neighbours tell its role.
_MACRO_RULES = (
    Rule(Role.ACCESS, "token_tree", of="§ <", preceded=r"::\s*"),
    Rule(Role.ACCESS, "token_tree", of="§ <", preceded=r"(?<!\.)\.\s*", followed=r"\s*(\(|::)"),
    Rule(Role.ACCESS, "token_tree", of="§ <", preceded=r"(?<!\.)\.\s*", space="field"),
    Rule(Role.ACCESS, r"token_tree{<=[A-Z]\w*}", of="<", followed=r"\s*:(?!:)", space="field"),
    Rule(Role.NONE, "token_tree", preceded=r"[(,]\s*", followed=r"\s*=(?![=>])"),
    Rule(Role.NONE, "token_tree", preceded="'"),
    Rule(
        Role.USE,
        f"""
        token_tree{{<={_FORMATS}}} string_literal
        token_tree{{<={_FORMATS}}} raw_string_literal
        """,
        spelled=_CAPTURE,
    ),
    # These compare strings too, but a message has several words.
    Rule(Role.USE, r"token_tree{<=\w*assert_\w+} string_literal", spelled=f"(?=.* ){_CAPTURE}"),
)

_VARIABLE = "[^A-Z].*"  # In a pattern, a name with a capital is a constant or a variant.

_VARIABLE_RULES = (
    Rule(Role.NONE, "lifetime \n label \n attribute"),
    Rule(
        Role.DECLARATION,
        """
        function_item.name
        function_signature_item.name
        struct_item.name
        union_item.name
        enum_item.name
        trait_item.name
        type_item.name
        const_item.name
        static_item.name
        mod_item.name
        macro_definition.name
        """,
        scope="around",
    ),
    Rule(Role.DECLARATION, "type_parameter.name \n const_parameter.name"),
    Rule(
        Role.DECLARATION,
        "let_declaration.pattern \n let_condition.pattern",
        visible="afterwards",
        word=_VARIABLE,
    ),
    Rule(
        Role.DECLARATION | Role.ELEMENT,
        "for_expression.pattern",
        of="value",
        visible="outside",
        word=_VARIABLE,
    ),
    Rule(
        Role.DECLARATION,
        "parameter.pattern \n closure_parameters",
        visible="in body",
        word=_VARIABLE,
    ),
    Rule(Role.DECLARATION, "match_pattern.first", word=_VARIABLE),
)

_FUNCTIONS = words("function_item function_signature_item closure_expression function_type")
_BLOCKS = words("""
    block if_expression while_expression for_expression match_arm impl_item trait_item struct_item
    enum_item union_item type_item
""")
_WRAPPERS = "Box|Rc|Arc|Pin|Cow|Option|Result|Vec"
_TRANSPARENT = "clone|unwrap|expect|as_ref|as_mut|borrow|borrow_mut|iter|iter_mut|into_iter"

RUST = Language(
    family="rust",
    grammar="tree_sitter_rust:language",
    comments=words("line_comment block_comment"),
    strings=words("string_literal raw_string_literal char_literal"),
    variables=words("identifier type_identifier"),
    rules=(*_IMPORT_RULES, *_MEMBER_RULES, *_MACRO_RULES, *_VARIABLE_RULES),
    patterns=words("""
        tuple_pattern tuple_struct_pattern struct_pattern field_pattern slice_pattern or_pattern
        ref_pattern mut_pattern reference_pattern captured_pattern
    """),
    shorthands=words("shorthand_field_identifier shorthand_field_initializer"),
    scopes={
        **dict.fromkeys(_BLOCKS, "block"),
        **dict.fromkeys(_FUNCTIONS, "function"),
        "mod_item": "namespace",
    },
    unscoped=words("if_expression.alternative"),
    rebinds=True,
    builtins=words("""
        AsMut AsRef Box Clone Copy Debug Default Drop Eq Err Fn FnMut FnOnce From Hash Into
        IntoIterator Iterator None Ok Option Ord PartialEq PartialOrd Result Send Sized Some String
        Sync ToOwned ToString TryFrom TryInto Vec alloc assert assert_eq assert_ne core drop
        eprintln format matches panic print println std todo unreachable vec write writeln
    """),
    owners={
        **dict.fromkeys(words("struct_item union_item enum_item enum_variant mod_item"), ()),
        "trait_item": ("bounds *",),
        "impl_item": ("trait",),
        "type_parameter": ("bounds *",),
    },
    type_heading=r"(pub(\(\w+\))? )?(struct|enum|union) ",
    extension=(r"impl\b[^{};]{0,400}", "impl_item", "type"),
    selves=words("self Self"),
    types={
        **dict.fromkeys(
            words("""
                parameter field_declaration reference_type pointer_type const_item static_item
                type_item type_cast_expression generic_type_with_turbofish
            """),
            ("type",),
        ),
        **dict.fromkeys(words("function_item function_signature_item"), ("return_type",)),
        **dict.fromkeys(words("dynamic_type abstract_type"), ("trait",)),
        **dict.fromkeys(
            words("scoped_identifier scoped_type_identifier struct_expression"), ("name",)
        ),
        **dict.fromkeys(
            words("""
                parenthesized_expression try_expression await_expression unary_expression
                index_expression bounded_type
            """),
            ("*",),
        ),
        # A wrapper or a collection stands for what it holds.
        "generic_type": (f"type={_WRAPPERS} .. type_arguments *", "type"),
        "array_type": ("element",),
        "let_declaration": ("type", "value"),
        "reference_expression": ("value",),
        "call_expression": ("function",),
        "generic_function": ("function",),
        "field_expression": ("field", f"field={_TRANSPARENT} .. value"),
        "token_tree": ("<",),
    },
    locate=_locate,
    submodule=lambda specifier, name: f"{specifier}::{name}",
    path_starts=(
        "scoped_identifier{!path=Self}.path",
        "scoped_type_identifier{!path=Self}.path",
        "scoped_use_list.path",
        "use_wildcard",
    ),
    mere_use=r"(?<=[.(&<])§|§(\.|::(?!\{))|(?<=::)§[(<]",
    star=(r"::\*", "^use_wildcard *"),
)
