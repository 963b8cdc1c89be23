"""What the patterns look like in each family of languages."""

from collections.abc import Sequence

from msgspec import Struct

from reactor.syntax.table import words


class Dialect(Struct, frozen=True, kw_only=True):
    frames: Sequence[str]
    """Code in which a few lines may parse, with § for them. The first that fits wins."""
    endings: Sequence[str] = ("", "{}", ";")
    """What may complete a statement that was cut off."""
    parameters: frozenset[str]
    """Lists of parameters."""
    types: frozenset[str]
    """Nodes that spell a type, and fields that hold one, as `parent.field`."""
    tests: frozenset[str]
    """Nodes that may test for null."""
    null_test: str
    """A regex for the text of one that does. Its first group that matches is what is tested."""


FRAME = "frame_"
"""The name of a declaration that a frame makes up around members or parameters."""

_VALUE = r"([\w.$#?\[\]()'\"]+)"

DIALECTS = {
    "python": Dialect(
        # The first takes only lines that end in a comma, as parameters do.
        frames=("def frame_(\n§ _: _\n): pass", "§", "if _: pass\n§", "try: pass\n§", "f(\n§\n)"),
        endings=("", " pass", ": pass"),
        parameters=words("parameters lambda_parameters"),
        types=words("type"),
        tests=words("comparison_operator if_statement"),
        null_test=rf"{_VALUE}\s+(?:is|is not|==|!=)\s+None|if not ([\w.]+):\s*(?:return|raise).*",
    ),
    "javascript": Dialect(
        frames=(
            "§",
            "class frame_ {§}",
            "f({§})",
            "interface frame_ {§}",
            "function frame_(§) {}",
            "if (_) {} §",
        ),
        parameters=words("formal_parameters"),
        types=words("""
            type_annotation type_arguments type_parameters type_alias_declaration.value
            type_predicate_annotation
        """),
        tests=words("binary_expression member_expression if_statement"),
        null_test=rf"(?:typeof )?{_VALUE}\s*[!=]==?\s*(?:null|['\"]?undefined['\"]?)"
        rf"|{_VALUE}\?\.\w+|(?!err)([\w.]+) && \3\..*|if \(!([\w.]+)\)[\s{{]*(?:return|throw).*",
    ),
    "go": Dialect(
        frames=("§", "func f() {§}", "type A struct {§}", "type A interface {§}", "var a = A{§}"),
        parameters=words("parameter_list"),
        types=words("""
            parameter_declaration.type field_declaration.type var_spec.type const_spec.type
            function_declaration.result method_declaration.result method_elem.result
            func_literal.result variadic_parameter_declaration.type
        """),
        tests=words("binary_expression"),
        null_test=rf"(?!\w*[eE]rr\b){_VALUE}\s*[!=]=\s*nil",
    ),
    "rust": Dialect(
        frames=(
            "§",
            "fn f() {§}",
            "fn f() { A {§} }",
            "struct frame_ {§}",
            "fn f() { match a {§} }",
        ),
        parameters=words("parameters"),
        types=words("""
            parameter.type field_declaration.type let_declaration.type const_item.type
            static_item.type type_item.type function_item.return_type type_arguments
            function_signature_item.return_type ordered_field_declaration_list.type
        """),
        tests=words("call_expression let_condition let_declaration"),
        null_test=rf"{_VALUE}\.is_(?:none|some|null)\(\)"
        r"|let Some\([\w ]+\) = &?([\w.]+)(?:\.as_\w+\(\))?(?:\s+else.*)?",
    ),
    "java": Dialect(
        frames=("§", "class A {§}", "class A { void f() { if (a) {} §} }"),
        parameters=words("formal_parameters"),
        types=words("""
            formal_parameter.type field_declaration.type local_variable_declaration.type
            method_declaration.type constant_declaration.type enhanced_for_statement.type
            resource.type type_arguments
        """),
        tests=words("binary_expression method_invocation"),
        null_test=rf"{_VALUE}\s*[!=]=\s*null|null\s*[!=]=\s*{_VALUE}"
        r"|(?:\w+\.)?(?:require|check)?[nN]o[nt]Null\w*\((\w+).*",
    ),
}
