"""How many finished commits of real projects does `reactor next --check` let through?

    python tests/benchmarks/false_alarms.py FOLDER [--commits 500] [--jobs 2]

FOLDER holds the clones, and gets those that it lacks. Each project in histories.py gives an equal
share: its newest commits that have one parent and change 1 to 60 files. Each is checked out in a
temporary clone, where `reactor next --check --json --since COMMIT^` runs in this process.

A commit that fails is printed with its first proven edit or broken place. Its author may indeed
have forgotten that edit, but it counts as a false alarm all the same, and so does a crash.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import chdir
from itertools import islice
from pathlib import Path

from click.testing import CliRunner
from histories import HISTORIES, clone

import reactor.cli

MOST_FILES = 60


def git(root, *arguments):
    command = ["git", *arguments]
    return subprocess.run(command, cwd=root, check=True, capture_output=True).stdout.decode()


def checked_out(root, newest):
    """Yields each commit of a fair size while the work tree holds it."""
    for commit in git(root, "rev-list", "--min-parents=1", "--no-merges", newest).split():
        changed = git(root, "diff-tree", "-r", "--name-only", f"{commit}^", commit)
        if 0 < changed.count("\n") <= MOST_FILES:
            git(root, "checkout", "--quiet", "--force", "--detach", commit)
            yield commit


def describe(root, answer):
    """The first proven edit or broken place, and its line."""
    edits = answer["edits"]
    broken = [each for each in answer.get("places", ()) if each["broken"]]
    if edits:
        path, line = edits[0]["path"], edits[0]["replacements"][0]["start"]["line"]
        reason = edits[0]["explanation"]
    elif broken:
        path, line, reason = broken[0]["path"], broken[0]["start"]["line"], broken[0]["reason"]
    else:
        return "names no edit and no broken place"
    source = (root / path).read_text(errors="replace").split("\n")[line - 1].strip()
    return (
        f"{reason[:80]} ({len(edits)} edits, {len(broken)} broken)\n"
        f"    {path}:{line} | {source[:100]}"
    )


def alarm_at(root, commit):
    """What the check objects to, or None if it passes."""
    with chdir(root):
        arguments = ["next", "--check", "--json", "--since", f"{commit}^"]
        result = CliRunner().invoke(reactor.cli.main, arguments)
    if result.exit_code == 0:
        return None
    if result.exit_code == 1 and result.stdout:
        return describe(root, json.loads(result.stdout))
    last_line = result.stderr.strip().rpartition("\n")[2] or repr(result.exception)
    return f"CRASHED with {result.exit_code}: {last_line[:120]}"


def check_project(name, count, folder):
    """Prints the commits that fail, and returns whether each commit passed."""
    passed = []
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        git(root, "clone", "--quiet", "--shared", "--no-checkout", clone(name, folder), ".")
        for commit in islice(checked_out(root, HISTORIES[name]), count):
            if alarm := alarm_at(root, commit):
                print(f"{name} {commit[:10]} {alarm}", flush=True)
            passed.append(alarm is None)
    return passed


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path, help="where the clones are kept")
    parser.add_argument("--commits", type=int, default=500, help="in all")
    parser.add_argument("--project", choices=HISTORIES, action="append", help="default: all")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    if options.commits < 1:
        parser.error("--commits must be 1 or more")
    names = options.project or list(HISTORIES)
    each, extra = divmod(options.commits, len(names))
    passed, began = [], time.monotonic()
    with ProcessPoolExecutor(options.jobs) as pool:
        jobs = [
            pool.submit(check_project, name, each + (index < extra), options.folder.resolve())
            for index, name in enumerate(names[: options.commits])
        ]
        for job in as_completed(jobs):
            passed += job.result()
    print(f"{sum(passed)} of {len(passed)} commits pass ({sum(passed) / len(passed):.1%})")
    print(f"It took {time.monotonic() - began:.0f} s.", file=sys.stderr)


if __name__ == "__main__":
    main()
