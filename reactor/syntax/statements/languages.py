"""The statements of each language family."""

from reactor.syntax.statements.table import Guards, Statements
from reactor.syntax.table import words

_BRACED = r"(?:if|for|while|try|else|synchronized)\b.*\{"

PYTHON = Statements(
    containers=words("module block"),
    opener=r"(?:async )?(?:if|for|while|with|try|else)\b.*:",
    closer="",
    declaration=r"§(?::[^=]+)? = |(?:async def|def|class) §",
    private=r"(?:\w+ )*_(?!_)",
    guards=Guards(
        check=r"if (?:(\w+) (?:is|==) None|not (\w+)):",
        functions=words("function_definition"),
        siblings=("", "definition"),
        parameter=r"(?P<names>\w+)(?P<type>.*)",
        result="return_type",
        nullable=r"\b(?:None|Optional|Any)\b",
    ),
)

JAVASCRIPT = Statements(
    containers=words("program statement_block class_body"),
    opener=_BRACED,
    indent="  ",
    declaration=r"(?:const|let|var|(?:async )?function\*?|class|type|interface) §",
    guards=Guards(
        check=r"if ?\((?:!([\w$]+)\)|([\w$]+) ===? (?:null|undefined)\b)",
        functions=words(
            "function_declaration function_expression arrow_function method_definition"
        ),
        siblings=(
            "",
            "declaration",
            "variable_declarator value",
            "declaration variable_declarator value",
            "assignment_expression right",
            "value",
        ),
        parameter=r"(?P<names>[\w$]+)(?P<type>.*)",
        result="return_type",
        nullable=r"^\?|\b(?:null|undefined|any|unknown|void)\b",
    ),
)

GO = Statements(
    containers=words("source_file block statement_list"),
    opener=_BRACED,
    indent="\t",
    declaration=r"§ := |(?:var|const|func|type) §",
    private=r"\w+ (?!(?:main|init)\b)[a-z]",
    guards=Guards(
        check=r"if (\w+) == nil \{",
        functions=words("function_declaration method_declaration"),
        siblings=("",),
        parameters=("receiver *", "parameters *"),
        parameter=r"(?P<names>\w+(?:, \w+)*) (?P<type>.+)",
        result="result",
        nullable=r"^(?:\*|\[\]|<-|(?:map|chan|func|interface|any|error|io\.\w+er)\b)",
        is_strict=True,
        nullable_definition=r"type § (?:interface|func|map|\[\])",
        dereference=r"§[.\[(]|\*§",
    ),
)

RUST = Statements(
    containers=words("source_file block declaration_list"),
    opener=r"(?:if|for|while|loop|else|unsafe)\b.*\{",
    declaration=r"(?:let(?: mut)?|const|static|(?:async )?fn|struct|enum|type) §",
    private=r"(?:const|static|struct|enum|type) |(?:async )?fn (?!main\b)\w+(?:<.*>)?\((?!.*self)",
)

JAVA = Statements(
    containers=words("program block class_body constructor_body"),
    opener=_BRACED,
    declaration=r"(?:[\w.<>\[\],?]+ )+§(?: =|;|\()",
    private="private ",
    guards=Guards(
        check=r"if ?\((\w+) == null\)",
        functions=words("method_declaration constructor_declaration"),
        siblings=("",),
        parameter=r"(?:final |@\w+ )*(?P<type>.+) (?P<names>\w+)",
        result="type",
        nullable=r"^[A-Z]|\[\]",
        is_strict=True,
    ),
)

TABLES = {"go": GO, "java": JAVA, "javascript": JAVASCRIPT, "python": PYTHON, "rust": RUST}
