"""Acts out the rules' examples, and writes the manual's page of them.

Run `python -m support.rule_examples` in `tests` to write the page again.
"""

from difflib import SequenceMatcher
from pathlib import Path
from textwrap import dedent

from support.desk import Desk

from reactor.providers.predictor.rules import RULES

MANUAL = Path(__file__).parents[2] / "docs" / "rules.md"
HEADING = """\
# The rules

Each rule is shown with its example. `-` and `+` mark what it proposes, once you have made the edit
that is named. The page is made from [the rules themselves](contributing.md#add-a-rule).
"""


def tidy(source):
    return dedent(source).strip("\n") + "\n"


def begun(example, **options):
    desk = Desk(**options)
    desk.open(example.path, tidy(example.before))
    for path, text in example.beside.items():
        desk.open(path, text)
    for old, new in example.typed:
        desk.type(typed_in(example, old), old, new)
    return desk


def typed_in(example, old):
    return next((path for path, text in example.beside.items() if old in text), example.path)


def section(rule):
    example = rule.example
    typed = begun(example).text(example.path).splitlines()
    after, lines = tidy(example.after).splitlines(), []
    for tag, i, j, k, m in SequenceMatcher(None, typed, after).get_opcodes():
        if tag != "equal":
            lines += [*("-" + line for line in typed[i:j]), *("+" + line for line in after[k:m])]
    edits = " and ".join(
        described(old, new) + (f" in `{typed_in(example, old)}`" if example.beside else "")
        for old, new in example.typed
    )
    patterns = ", ".join(f"`{pattern}`" for pattern in rule.patterns)
    first, _, rest = rule.propose.__doc__.partition("\n")
    text = f"{first}\n{dedent(rest)}".strip()
    diff = "\n".join(line.rstrip() for line in lines)
    where = f"In `{example.path}`, you {edits}:"
    if example.beside:
        where = f"You {edits}. Then, in `{example.path}`:"
    return f"## {rule.name} ({patterns})\n\n{text}\n\n{where}\n\n```diff\n{diff}\n```\n"


def described(old, new):
    old, new = (" ".join(text.split()) for text in (old, new))
    if not new:
        return f"delete `{old}`"
    if new.startswith(old + " "):
        return f"add `{new.removeprefix(old).strip()}`"
    if new.endswith(" " + old):
        return f"add `{new.removesuffix(old).strip()}`"
    return f"change `{old}` to `{new}`"


def manual():
    return "\n".join([HEADING, *map(section, RULES)])


if __name__ == "__main__":
    MANUAL.write_text(manual(), "utf-8")
