"""Rebuilds the ranker's weights from public git histories, and reports how well they hold up.

    pip install -e '.[fit]'
    python tests/benchmarks/fit_ranker.py FOLDER

FOLDER keeps the clones, and gets those that it lacks. A simulated programmer makes each commit
with today's weights, now and then pausing in the middle of a line, and every candidate on the way
is labelled by the commit itself. After a large change to the rules, run it twice: what is accepted
decides what is proposed next.
"""

import argparse
import json
import random
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path

import lightgbm
import numpy as np
from histories import HISTORIES, clone

from reactor import Edit, Provider, Settings
from reactor.project.commits import commits_of
from reactor.providers.predictor import candidates_for, ranked
from reactor.providers.predictor.candidate import ESTABLISHED
from reactor.providers.predictor.forest import MOST_LEAVES
from reactor.providers.predictor.ranker import WEIGHTS, log_odds_of
from reactor.scoring import SUFFIXES, Programmer, Tally, is_fair_size
from reactor.text import Replacement

TREES = 300
MISSING = -1e6
PAUSE_RATE = 0.2
RISING = {"likeness", "token_likeness", "shape_likeness", "least_fit", "around", "above", "below"}
RISING |= {"examples", "accepted_examples", "streak", "kin", "kin_accepted", "kin_streak", "prior"}
RISING |= {"rule_accepts", "pattern_accepts", "recent_accepts", "agreeing_rules"}
FALLING = {"rule_rejects", "pattern_rejects", "recent_rejects", "missing_words", "last_is_garbled"}
FALLING |= {"was_passed_over", "peers_passed_over"}


class PausingProgrammer(Programmer):
    """Real people stop in the middle of a line, and what they have typed so far teaches little."""

    def __init__(self, commit):
        super().__init__(commit)
        self.is_pausing = False
        self._pauses = random.Random(commit.id)

    def type(self, document, step):
        (part, *others) = Edit((step,)).trimmed(document.text.value).replacements
        if others or len(part.text.strip()) < 3 or self._pauses.random() >= PAUSE_RATE:
            return super().type(document, step)
        typed = self._pauses.randrange(part.start == part.end, min(len(part.text) - 1, 120))
        ending = "\n" * part.text.endswith("\n")
        super().type(document, Replacement(part.start, part.end, part.text[:typed] + ending))
        self.is_pausing = True
        self.ask()
        self.is_pausing = False
        caret, rest = part.start + typed, part.text[typed:].removesuffix(ending)
        return super().type(document, Replacement(caret, caret, rest))


def examples_of(commit):
    """The commit's tally, the names of its features, and a row for each candidate.

    A row holds the label, the weight, the rule's own estimate and then the features.
    """
    programmer, found = PausingProgrammer(commit), []

    def labelling(request):
        candidates = candidates_for(request)
        peers = Counter(candidate.rule for candidate, _ in candidates)
        for candidate, features in candidates:
            remainder, edit = programmer.remainder(candidate.uri), candidate.edit
            judgement = remainder.judge(edit)
            if judgement != "partly right" and candidate.confidence < ESTABLISHED:
                around = remainder.text.value[max(edit.start - 80, 0) : edit.end + 80]
                place = candidate.uri, around, edit.shifted(-edit.start)
                found.append((judgement == "right", place, peers[candidate.rule], features))
        return () if programmer.is_pausing else ranked(request, candidates)

    provider = Provider("predictor", labelling, rebase=False)
    tally = programmer.play([provider], Settings(min_confidence=0.4))
    names = sorted({name for *_, features in found for name in features})
    # Neither a rule with many places nor a candidate that lingers may outvote the others.
    seen = Counter(place for _, place, _, _ in found)
    rows = [
        [label, peers**-0.5 * seen[place] ** -0.25, log_odds_of(features["prior"])]
        + [features.get(name, MISSING) for name in names]
        for label, place, peers, features in found
    ]
    return tally, names, np.array(rows, np.float32).reshape(-1, 3 + len(names))


def fit(tables):
    names = sorted({name for some, _ in tables for name in some})
    columns = {name: column for column, name in enumerate(names)}
    labels, weights, priors = np.concatenate([rows[:, :3] for _, rows in tables]).T.copy()
    table, filled = np.full((len(labels), len(names)), MISSING, np.float32), 0
    for some, rows in tables:
        table[filled : filled + len(rows), [columns[name] for name in some]] = rows[:, 3:]
        filled += len(rows)
    options = {
        "objective": "binary",
        "num_leaves": MOST_LEAVES,
        "learning_rate": 0.07,
        "min_sum_hessian_in_leaf": 3,
        "lambda_l2": 20,
        "feature_fraction": 0.25,
        "max_bin": 63,
        "monotone_constraints": [(name in RISING) - (name in FALLING) for name in names],
        "deterministic": True,
        "num_threads": 1,
        "verbosity": -1,
    }
    data = lightgbm.Dataset(table, labels, weight=weights, init_score=priors)
    model = lightgbm.train(options, data, TREES).dump_model()
    return [flattened(tree["tree_structure"], names) for tree in model["tree_info"]]


def flattened(root, names):
    splits, leaves = [], []

    def visit(node):
        """Give a bit for each leaf below the node."""
        if "leaf_value" in node:
            leaves.append(round(node["leaf_value"], 3))
            return 1 << len(leaves) - 1
        low_side = visit(node["left_child"])
        splits.append([names[node["split_feature"]], round(node["threshold"], 3), low_side])
        return low_side | visit(node["right_child"])

    visit(root)
    return [splits, leaves]


def write(trees):
    lines = ",\n".join(json.dumps(tree, separators=(",", ":")) for tree in trees)
    WEIGHTS.write_text(f"[\n{lines}\n]\n")


def commits_in(folder, name, count):
    commits = commits_of(clone(name, folder), HISTORIES[name], SUFFIXES)
    return islice(filter(is_fair_size, commits), count)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--commits", type=int, default=250, help="from each repository")
    options = parser.parse_args()
    tables = []
    with ProcessPoolExecutor() as pool:
        for name in HISTORIES:
            total = Tally()
            commits = commits_in(options.folder, name, options.commits)
            for tally, names, rows in pool.map(examples_of, commits):
                total.add(tally)
                tables.append((names, rows))
            print(f"{name}: saved {total.saved:.1%} at {total.precision:.1%}", flush=True)
    write(fit(tables))
    print(f"Fitted {WEIGHTS.name} on {sum(len(rows) for _, rows in tables):,} candidates.")


if __name__ == "__main__":
    main()
