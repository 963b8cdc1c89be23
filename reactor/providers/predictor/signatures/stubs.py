"""Writes an empty implementation in the style of the file that gets it."""

import re

from reactor.providers.predictor.signatures.changes import Change
from reactor.providers.predictor.signatures.code import Code
from reactor.providers.predictor.signatures.heirs import Heir
from reactor.text import Edit
from reactor.text.tokens import indent_of

_INDENT = re.compile(r"[ \t]*")
_FIRST_INDENT = re.compile(r"[\r\n]([ \t]+)[^\s*]")
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")


def stub_for(code: Code, change: Change, heir: Heir) -> Edit:
    grammar, document = code.grammar(heir.uri), code.request.documents[heir.uri].text
    text = document.value

    def indent_at(offset: int) -> str:
        return indent_of(text[slice(*document.line_span(offset))])

    first = _FIRST_INDENT.search(heir.place.text)
    outer = indent_at(heir.place.start)
    level = first[1].removeprefix(outer) if first else "\t"
    receiver = heir.place.first(grammar.attached) if grammar.attached else None
    head = _head(code, change)
    stub = _styled(grammar.stub, text, grammar.has_two_quotes).replace("\t", level)
    stub = stub.format(head=head, receiver=receiver.text if receiver else "")
    indent = outer if receiver else outer + level
    lines = "\n".join(indent + line for line in stub.split("\n"))
    body = heir.place.first("body")
    if receiver or body is None or not (body.text.startswith("{") and body.text.endswith("}")):
        end = document.line_span(heir.place.end - 1)
        at = end[0] + len(text[slice(*end)].rstrip("\r\n"))
        return Edit.replace(at, at, f"\n\n{lines}")
    at = body.start + len(body.text[:-1].rstrip())
    is_spaced = body.first("*") and (len(heir.methods) < 2 or _BLANK_LINE.search(body.text))
    lead = "\n\n" if is_spaced else "\n"
    if "\n" in text[at : body.end]:
        return Edit.replace(at, at, lead + lines)
    return Edit.replace(at, body.end - 1, f"{lead}{lines}\n{outer}")


def _head(code: Code, change: Change) -> str:
    """The model's signature, at no indentation."""
    method, document = change.declaration, code.request.documents[change.uri].text
    end = method.head.stop if method.body else method.place.end
    head = document.value[method.place.start : end]
    indent = _INDENT.match(document.value, document.line_span(method.place.start)[0])
    head = re.sub(rf"(\r\n?|\n)({indent[0] if indent else ''})?", "\n", head)
    return re.sub(method.grammar.modifiers, "", head).rstrip(";, ")


def _styled(template: str, text: str, has_two_quotes: bool) -> str:
    """With the quotes and the semicolons of a text."""
    if has_two_quotes and text.count("'") > text.count('"'):
        template = template.replace('"', "'")
    return template if re.search(r";\s*$", text, re.MULTILINE) else template.replace(";", "")
