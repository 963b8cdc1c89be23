"""One table for each language."""

from msgspec.structs import replace

from reactor.syntax.signatures.table import Call, Grammar, Slot
from reactor.syntax.table import words

_SIDES = ("left", "right")

_PYTHON = Grammar(
    hint=r"\bdef |->|^\s*[\w.*]+ ?: ?\S|^\s*[\w*/]+(, \w+)*( ?=.*,|=.*|,|\):)?\s*(#|$)",
    functions={"function_definition": Slot(type="return_type")},
    variables={"assignment": Slot(("left attribute", "left"), value="right")},
    parameters={
        "typed_parameter": Slot(("identifier", "list_splat_pattern", "dictionary_splat_pattern")),
        "default_parameter": Slot(),
        "typed_default_parameter": Slot(),
    },
    rest=r"\*\w",
    named_rest=r"\*\*",
    marker=r"[*/]$",
    receiver=r"(self|cls)\b",
    unbound=r"(\w+\.)*_?[A-Z]\w*\.\w+$",
    wrapped=r".. decorator=@(?!(\w+\.)?(staticmethod|classmethod|abstractmethod|override)\b).*",
    calls={"call": Call()},
    keyword="keyword_argument",
    spreads=words("list_splat"),
    constructor="__init__",
    own="self.",
    assignments={"assignment": _SIDES},
    classes={"class_definition": ("superclasses *",)},
    abstract_method=r"(?s).*(@(abc\.)?abstractmethod|raise NotImplementedError[^\n]*$|\s\.\.\.$)",
    abstract_class=r"(?s)[^:]*\b(ABC|ABCMeta|Protocol)\b|.*@(abc\.)?abstractmethod",
    stub="{head}:\n\traise NotImplementedError",
)

_ASSIGNED = Slot(("name", ".. name", ".. key", ".. left property"), "return_type *")
_NAMED = Slot(type="return_type *")
_ANNOTATED = Slot(type="type *")

_JAVASCRIPT = Grammar(
    hint=r"\bfunction\b|=>|^\s*(?!if|for\b|while|switch|\W)[^=]*\((.*\{)?\s*$|^\s*[\w.]+( =.*,|,)?\s*$",  # noqa: E501
    functions={
        **dict.fromkeys(
            words("function_declaration generator_function_declaration method_definition"), _NAMED
        ),
        "arrow_function": _ASSIGNED,
        "function_expression": replace(_ASSIGNED, names=(*_ASSIGNED.names[1:], "name")),
    },
    variables={},
    parameters={"assignment_pattern": Slot(("left",), value="right")},
    rest=r"\.\.\.",
    is_lenient=True,
    calls={"call_expression": Call(), "new_expression": Call("constructor")},
    spreads=words("spread_element"),
    constructor="constructor",
    super_call="super",
    own="this.",
    assignments={"assignment_expression": _SIDES},
    classes=dict.fromkeys(words("class class_declaration"), ("class_heritage *",)),
    abstract_method=r"(?si)[^{]*\{\s*throw [^\n]*(implement|abstract)[^\n]*\s*\}$",
    stub='{head} {{\n\tthrow new Error("Not implemented");\n}}',
    has_two_quotes=True,
)

_TYPESCRIPT = replace(
    _JAVASCRIPT,
    hint=_JAVASCRIPT.hint + r"|[\w?)]: ",
    functions={
        **_JAVASCRIPT.functions,
        **dict.fromkeys(
            words("function_signature method_signature abstract_method_signature"), _NAMED
        ),
    },
    variables=dict.fromkeys(
        words("variable_declarator property_signature public_field_definition"), _ANNOTATED
    ),
    parameters=dict.fromkeys(
        words("required_parameter optional_parameter"), replace(_ANNOTATED, names=("pattern",))
    ),
    optional=r"[\w$ ]+\?",
    marker=r"this\b",
    is_lenient=False,
    classes={
        **dict.fromkeys(
            words("class class_declaration abstract_class_declaration"),
            ("class_heritage extends_clause value", "class_heritage implements_clause *"),
        ),
        "interface_declaration": ("extends_type_clause type",),
        "type_alias_declaration": (),
    },
    abstract_class=r"(abstract|interface|type)\b",
    modifiers=r"\babstract ",
)

_GO = Grammar(
    hint=r"\b(func|var) |^\s*(?!return|defer|go )\w+(, \w+)*\s+[\w*\[.]|^\s*\w+\(.*\)|^\).*\{",
    functions=dict.fromkeys(
        words("function_declaration method_declaration method_elem"), Slot(type="result")
    ),
    variables={"field_declaration": Slot(), "var_spec": Slot(value="value *")},
    parameters=dict.fromkeys(words("parameter_declaration variadic_parameter_declaration"), Slot()),
    rest=r"\w*\s*\.\.\.",
    calls={"call_expression": Call()},
    spreads=words("variadic_argument"),
    assignments={
        "assignment_statement": ("left *", "right *"),
        "keyed_element": ("key *", "value *"),
    },
    results=("return_statement expression_list",),
    classes={"type_spec": ()},
    implicit="type_spec interface_type",
    attached="receiver",
    stub='func {receiver} {head} {{\n\tpanic("not implemented")\n}}',
)

_RUST = Grammar(
    hint=r"\bfn |->|\w: ",
    functions=dict.fromkeys(
        words("function_item function_signature_item"), Slot(type="return_type")
    ),
    variables={
        **dict.fromkeys(words("field_declaration const_item static_item"), Slot()),
        "let_declaration": Slot(("pattern",)),
    },
    parameters={"parameter": Slot(("pattern",))},
    marker="#",
    receiver=r"&?('\w+ )?(mut )?self\b",
    unbound=r".*::\w+$",
    calls={"call_expression": Call()},
    own="self.",
    assignments={"assignment_expression": _SIDES, "field_initializer": ("field", "value")},
    results=("return_expression", "function_item.body block"),
    classes={"trait_item": (), "impl_item": ("trait",)},
    abstract_class=r"(pub\S* )?trait\b",
    stub="{head} {{\n\ttodo!()\n}}",
)

_JAVA = Grammar(
    hint=r"^\s*(?!return|throw|new|import|else|case)@?\w[\w.<>\[\]?, ]*[\w>\]](\.\.\.)? \w+|\) \{",
    functions=dict.fromkeys(words("method_declaration constructor_declaration"), Slot()),
    variables=dict.fromkeys(
        words("field_declaration local_variable_declaration"),
        Slot(("declarator name",), value="declarator value"),
    ),
    parameters={
        "formal_parameter": Slot(),
        "spread_parameter": Slot(("variable_declarator name",), "type_identifier"),
    },
    rest=r".*\.\.\.",
    calls={
        "method_invocation": Call("name"),
        "object_creation_expression": Call("type"),
        "explicit_constructor_invocation": Call("constructor"),
    },
    super_call="super",
    assignments={"assignment_expression": _SIDES},
    classes={
        **dict.fromkeys(
            words("class_declaration enum_declaration record_declaration"),
            ("superclass *", "interfaces type_list *"),
        ),
        "interface_declaration": ("extends_interfaces type_list *",),
    },
    abstract_class=r"[^{]*\b(abstract|interface)\b",
    modifiers=r"\b(abstract|public|protected) |@\w+\s+",
    stub="@Override\npublic {head} {{\n\tthrow new UnsupportedOperationException();\n}}",
)

GRAMMARS = {
    "go": _GO,
    "java": _JAVA,
    "javascript": _JAVASCRIPT,
    "javascriptreact": _JAVASCRIPT,
    "python": _PYTHON,
    "rust": _RUST,
    "typescript": _TYPESCRIPT,
    "typescriptreact": _TYPESCRIPT,
}
