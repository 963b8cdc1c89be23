"""The patch and the JSON on standard output, and the summary on standard error."""

import json
import os
import shlex
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from reactor.cli.next.findings import Finding, by_file, text_after
from reactor.cli.next.options import LIKELY, Options
from reactor.cli.output import counted, say
from reactor.project import Project, patch_base, unified_patch
from reactor.syntax import language_of
from reactor.text import Text

JSON_VERSION = 1
_MOST_NAMES = 5
_NOT_SOURCE = ("plaintext", "json")


def print_patch(project: Project, findings: Sequence[Finding]) -> None:
    here = Path.cwd()
    base = patch_base(project.root, standing_in=here)
    files = by_file(findings)
    for file, its_findings in files.items():
        path = (project.root / file.path).relative_to(base).as_posix()
        before, after = file.encode(file.text), file.encode(text_after(file, its_findings))
        click.echo(unified_patch(path, before, after), nl=False)
    if not all((project.root / file.path).is_relative_to(here) for file in files):
        folder = shlex.quote(os.path.relpath(base))
        say(f"The patch reaches outside this folder, so apply it with: git -C {folder} apply")


def print_json(project: Project, findings: Sequence[Finding], applied: Sequence[Finding]) -> None:
    written = set(applied)
    edits = [
        {
            "path": each.file.path,
            "explanation": each.explanation,
            "confidence": each.confidence,
            "applied": each in written,
            "replacements": [
                {
                    "start": _position(each.text, part.start),
                    "end": _position(each.text, part.end),
                    "old": each.file.text[part.start : part.end],
                    "new": part.text,
                }
                for part in each.edit.replacements
            ],
        }
        for each in findings
    ]
    skipped = [{"path": file.path, "reason": file.reason} for file in project.skipped]
    result = {"version": JSON_VERSION, "root": str(project.root), "edits": edits}
    # Not msgspec, which refuses the surrogates of a file name that is not UTF-8.
    click.echo(json.dumps(result | {"skipped": skipped}, indent=2))


def _position(text: Text, offset: int) -> dict[str, int]:
    line = text.line_at(offset)
    return {"line": line + 1, "column": offset - text.line_start(line) + 1}


def say_unchanged(project: Project, options: Options) -> None:
    say(" ".join([f"No changes to follow since {options.since}.", *_skipped(project)]))


def summarise(
    project: Project, findings: Sequence[Finding], applied: Sequence[Finding], options: Options
) -> None:
    for line in _skipped(project):
        say(line)
    if not findings:
        changes = counted(len(project.edited), "changed file")
        where = f" in {options.path}" if options.path else ""
        say(f"Found nothing{where} that follows from {changes}.")
    elif options.interactive:
        say(f"Applied {_tally(applied)}.")
    else:
        for line in _outcome(findings, applied, options):
            say(line)


def _outcome(
    findings: Sequence[Finding], applied: Sequence[Finding], options: Options
) -> Iterator[str]:
    sure = [each for each in findings if each.confidence >= options.confidence_to_take]
    in_patch = not (options.apply or options.json or sys.stdout.isatty())
    if options.apply:
        yield f"Applied {_tally(applied)}."
    elif sure:
        yield f"{_tally(sure)} left to make; --apply writes {'them' if sure[1:] else 'it'}."
    if unsure := len(findings) - len(sure):
        edits = counted(unsure, "less certain edit")
        fate = " left out" if options.apply or options.check or in_patch else ""
        yield f"{edits}{fate}: review with -i, or take with --min-confidence {LIKELY}."


def _tally(findings: Sequence[Finding]) -> str:
    if not findings:
        return "no edits"
    return f"{counted(len(findings), 'edit')} in {counted(len(by_file(findings)), 'file')}"


def _skipped(project: Project) -> Iterator[str]:
    paths: dict[str, list[str]] = {}
    for file in project.skipped:
        if file.changed or language_of(file.path) not in _NOT_SOURCE:
            paths.setdefault(file.reason, []).append(file.path)
    for reason, names in paths.items():
        more = len(names) - _MOST_NAMES
        rest = f" and {more:,} more (--json lists them)" if more > 0 else ""
        yield f"Skipped ({reason}): {', '.join(names[:_MOST_NAMES])}{rest}."
