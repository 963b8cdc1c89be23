"""Of the edits that `reactor next --apply` takes on half-made real commits, how many are right?

    python tests/benchmarks/half_applied.py REPOSITORY[@REVISION]...

Each commit is made by hand, in a person's order, up to its middle step. An edit is right if the
rest of the commit needs every token of it.
"""

import argparse
from collections import Counter
from contextlib import closing
from itertools import islice
from pathlib import Path

from reactor import Edit, Session, Settings, Text
from reactor.project.commits import commits_of
from reactor.providers.predictor.candidate import ESTABLISHED
from reactor.scoring import SUFFIXES, is_fair_size
from reactor.scoring.remainder import Remainder
from reactor.testing import VirtualScheduler


def judged(commit):
    steps = [
        (path, step)
        for path, goal in commit.after.items()
        for step in Remainder(Text(commit.before[path]), goal).steps
    ]
    made, found = steps[: len(steps) // 2], []
    settings = Settings(min_confidence=ESTABLISHED, deadline=None)
    with VirtualScheduler() as clock, closing(Session(clock, settings=settings)) as nes:
        for path, text in commit.before.items():
            edit = Edit.of(step for where, step in made if where == path)
            nes.open(f"file:///{path}", text).apply(edit, origin="user")
        nes.ask_all().subscribe(found.extend)
        clock.advance()
    for suggestion in found:
        path = suggestion.uri.removeprefix("file:///")
        goal = commit.after.get(path, commit.before[path])
        yield suggestion, Remainder(suggestion.base, goal).judge(suggestion.edit) != "wrong"


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("repositories", nargs="+")
    parser.add_argument("--commits", type=int, default=100)
    options = parser.parse_args()
    verdicts = Counter()
    for name in options.repositories:
        path, _, revision = name.partition("@")
        commits = filter(is_fair_size, commits_of(Path(path), revision or "HEAD", SUFFIXES))
        for commit in islice(commits, options.commits):
            for suggestion, is_right in judged(commit):
                verdicts[is_right] += 1
                if not is_right:
                    print(f"wrong: {commit.id[:10]} {suggestion.explanation}")
    print(f"{verdicts[True]} of {verdicts.total()} are right")


if __name__ == "__main__":
    main()
