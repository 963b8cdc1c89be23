"""Which few of the files on disk the user's last edits may lead into."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from heapq import nsmallest
from pathlib import Path

from rapidfuzz.distance import Prefix

from reactor.index.entries import WORD
from reactor.index.files import FileIndex
from reactor.languages import SUFFIXES
from reactor.workspace import MeantEdit, Step

_MOST_LEADS = 4
_LONGEST_STEP = 4_000
_DECLARED = re.compile(
    r"\b(?:def|function\*?|func(?: \([^()]*\))?|fn|fun|class|interface|type|struct) +(\w+)"
    r"|\b(\w+) *= *(?:async *)?(?:\(|function\b)"
    r"|^[ \t]*(?:\w+ )*(?!(?:if|for|while|switch|catch)\b)(\w+)\((?:.*\{)?[ \t\r]*$",
    re.MULTILINE,
)
_NAMED_AFTER_THEIR_FOLDER = ("__init__", "index", "mod")


def leads_in(history: Iterable[MeantEdit]) -> list[tuple[str, str]]:
    """The last words that were replaced or declared anew, each with its document, newest first."""
    leads: dict[str, str] = {}
    # Accepted edits come last, or a long rename would crowd out the edit that began it.
    for meant in sorted(history, key=lambda meant: (meant.status == "accepted", -meant.id)):
        for step in meant.steps[:_MOST_LEADS]:
            for word in _words_at_stake(step):
                leads.setdefault(word, meant.uri)
    return list(leads.items())[:_MOST_LEADS]


def likeliest(index: FileIndex, word: str, origin: Path, text: str, most: int) -> list[Path]:
    """The files in the language of `origin` that hold `word`, first those linked to it by name."""
    kind, module, mentioned = _kind(origin.name), _module(origin), set(WORD.findall(text))
    ranked = []
    for folder, entries in index.holding(word):
        distance = -Prefix.similarity(folder.parts, origin.parts), len(folder.parts), str(folder)
        for name, entry in entries.items():
            if _kind(name) == kind:
                links = entry.holds(module) + (name.partition(".")[0] in mentioned)
                ranked.append((-links, distance, name, folder))
    return [folder / name for *_, name, folder in nsmallest(most, ranked)]


@lru_cache(maxsize=256)
def _words_at_stake(step: Step) -> tuple[str, ...]:
    if not (step.old or step.above) or len(step.old) + len(step.new) > _LONGEST_STEP:
        return ()
    kept = set(WORD.findall(step.new))
    replaced = [word for word in WORD.findall(step.old) if word not in kept] if step.new else []
    return (*replaced, *_declared(step))


def _declared(step: Step) -> Iterator[str]:
    """What the changed lines declare, or else the lines above whose bracket is still open."""
    lines = step.old
    for count in range(1, len(step.above) + 1):
        above = "".join(step.above[-count:])
        if above.count("(") > above.count(")") and len(above) <= _LONGEST_STEP:
            lines = step.above[-count] + lines
            break
    return (found[found.lastindex or 0] for found in _DECLARED.finditer(lines))


def _kind(name: str) -> str:
    suffix = name[name.rfind(".") :].lower() if "." in name else name
    return SUFFIXES[suffix].family if suffix in SUFFIXES else suffix


def _module(path: Path) -> str:
    """The word by which other files are likely to import this one."""
    is_folder = path.stem in _NAMED_AFTER_THEIR_FOLDER or path.suffix == ".go"
    words = WORD.findall(path.parent.name if is_folder else path.stem)
    return max(words, key=len, default="")
