"""Writes a completion as an item of the completion menu, for editors with no inline completion."""

import re
from itertools import takewhile

from reactor.lsp import protocol
from reactor.lsp.hints import one_line
from reactor.text import Text

_WORD_CHARACTER = re.compile(r"\w")
_LONGEST_LABEL = 60
_TEXT_KIND = _PLAIN_TEXT = _KEEP_INDENTATION = 1


def completion_item(edit: protocol.InlineEdit, text: Text) -> dict[str, object]:
    """Returns an item that starts with the word before the cursor, by which menus filter."""
    start = text.offset(edit.range.start.line, edit.range.start.character)
    before = (text.value[at] for at in reversed(range(start)))
    word_start = start - len(list(takewhile(_WORD_CHARACTER.match, before)))
    written = text.value[word_start:start] + edit.text
    replaced = protocol.Range(protocol.Position(*text.position(word_start)), edit.range.end)
    first_line, *other_lines = written.strip().splitlines() or [""]
    label = one_line(first_line)
    is_cut = bool(other_lines) or len(label) > _LONGEST_LABEL
    return {
        "label": f"{label[:_LONGEST_LABEL]} …" if is_cut else label,
        "detail": written if is_cut else edit.command.title,
        "kind": _TEXT_KIND,
        "filterText": re.split(r"[\r\n]", written)[0] or label,
        "sortText": "0",
        # Helix sorts by server before `sortText`, and lists the first server's items last.
        "preselect": True,
        "insertTextFormat": _PLAIN_TEXT,
        "insertTextMode": _KEEP_INDENTATION,
        "textEdit": protocol.TextEdit(replaced, written),
        "command": edit.command,
    }
