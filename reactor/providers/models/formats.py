"""The next-edit prompts. What changes least comes first, for the server's cache."""

import re
from collections.abc import Callable
from typing import NamedTuple

from reactor.providers.models.context import File, PastEdit, joined, size_of
from reactor.providers.models.wire import Prompt

CURSOR = "<|user_cursor|>"

_INSTRUCTIONS = (
    "You predict a programmer's next edit from their recent edits. Reply with the whole region in "
    "one fenced code block, with that edit made and every other line copied exactly. "
    f"{CURSOR} marks the cursor; leave it out. If no edit clearly follows, reply NO_EDITS."
)


class Scene(NamedTuple):
    """All lines are masked. The `window` is the part that the model rewrites."""

    related: list[File]
    edits: list[PastEdit]
    path: str
    above: list[str]
    window: list[str]
    below: list[str]
    window_with_cursor: list[str]
    window_before_last_edit: list[str]

    @property
    def answer_tokens(self) -> int:
        return size_of(self.window) // 2 + 128

    @property
    def first_line(self) -> str:
        return next(filter(str.strip, self.window), "")


def zeta2(scene: Scene) -> Prompt:
    files = "".join(f"<filename>{file.path}\n{joined(file.lines)}" for file in scene.related)
    history = f"<filename>edit_history\n{_diffs(scene.edits)}" if scene.edits else ""
    target = (
        f"<filename>{scene.path}\n{joined(scene.above)}"
        f"<<<<<<< CURRENT\n{joined(scene.window_with_cursor)}=======\n"
    )
    prefix = "\n".join(filter(None, (files, history, target)))
    text = f"<[fim-suffix]>{joined(scene.below or [''])}<[fim-prefix]>{prefix}<[fim-middle]>"
    return Prompt(text, scene.answer_tokens, stop=(">>>>>>> UPDATED",), first_line=scene.first_line)


def sweep(scene: Scene) -> Prompt:
    sections = [
        *scene.related,
        *([File(scene.path, scene.above)] if scene.above else []),
        *(
            File(f"{edit.path}.diff", ["original:", *(edit.old or [""]), "updated:", *edit.new])
            for edit in scene.edits
        ),
        File(f"original/{scene.path}", scene.window_before_last_edit),
        File(f"current/{scene.path}", scene.window),
        File(f"updated/{scene.path}", []),
    ]
    text = "".join(f"<|file_sep|>{path}\n{joined(lines)}" for path, lines in sections)
    return Prompt(
        text, scene.answer_tokens, stop=("<|file_sep|>", "</s>"), first_line=scene.first_line
    )


def chat(scene: Scene) -> Prompt:
    sections = [
        *((f"Related file {file.path}", joined(file.lines)) for file in scene.related),
        ("Recent edits, oldest first", _diffs(scene.edits)),
        ("Above the region", joined(scene.above)),
        ("Below the region", joined(scene.below)),
        (f"The region of {scene.path}", joined(scene.window_with_cursor)),
    ]
    text = "\n".join(f"{title}:\n{_fenced(body)}" for title, body in sections if body)
    return Prompt(text, scene.answer_tokens, instructions=_INSTRUCTIONS)


def _fenced(body: str) -> str:
    fence = max(["``", *re.findall(r"(?m)^\s*(`{3,})", body)], key=len) + "`"
    return f"{fence}\n{body}{fence}\n"


def _diffs(edits: list[PastEdit]) -> str:
    return "".join(
        joined([f"--- a/{path}", f"+++ b/{path}"])
        + joined(f"-{line}" for line in old)
        + joined(f"+{line}" for line in new)
        for path, old, new in edits
    )


FORMATS: dict[str, Callable[[Scene], Prompt]] = {"chat": chat, "zeta2": zeta2, "sweep": sweep}
