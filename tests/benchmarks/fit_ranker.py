"""Rebuilds the ranker's weights from public git histories, and reports how well they hold up.

    pip install -e '.[fit]'
    python tests/benchmarks/fit_ranker.py FOLDER

FOLDER keeps the clones, and gets those that it lacks. A simulated programmer makes each commit
with today's weights, and every candidate on the way is labelled by the commit itself. After a
large change to the rules, run it twice: what is accepted decides what is proposed next.
"""

import argparse
import json
import math
import subprocess
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path

import lightgbm
import numpy as np

from reactor import Provider, Settings
from reactor.project.commits import commits_of
from reactor.providers.predictor import candidates_for, ranked
from reactor.providers.predictor.forest import MOST_LEAVES
from reactor.providers.predictor.ranker import WEIGHTS, is_learned, log_odds_of
from reactor.scoring import SUFFIXES, Programmer, Tally, is_fair_size

# The first four begin below the commits that the published figures are measured on.
HISTORIES = {
    "encode/httpx": "67c297069f3d6b034069882428e4c1dd303d693c",
    "honojs/hono": "1aa32fb91e7bc1366811d80ebcce61ec0d0c68cb",
    "fastify/fastify": "1b46ddf206a920f15cabeaaa3c3be863c00bd7bd",
    "caddyserver/caddy": "cb436f0a0ed62e0a5d4af158486bba39fc575fe1",
    "Textualize/rich": "42899d8a0a96b121a514516f4be9db44ff7aeaf3",
    "encode/starlette": "cb8f84f5284dc301ca7a31eb732b9e140769dd48",
    "trpc/trpc": "340811ba5320637fbaf48fccf3dbfdd258bd34db",
    "expressjs/express": "a3714473feb3d2908add734d340e7755fd85e0a3",
    "gin-gonic/gin": "dcaa4296d111981ffb31ac3eba90bb63e1eb5ab9",
    "junegunn/fzf": "956562daaa82ddf55ea8f7aeab56883377b742c6",
    "tokio-rs/axum": "3d78036dcac289d6c1d54934708acb6a5bd73686",
    "sharkdp/bat": "2ba8db9c14e5794572f5ea338c2b90404c9769cb",
    "jhy/jsoup": "46b620860af930eedc193a705eaf7cea5aec89a6",
    "apache/commons-cli": "0a68ae0e826bb08eb59bda9bae7ec5d84008b62a",
}
TREES = 400
MISSING = -1e6
RISING = {"likeness", "token_likeness", "shape_likeness", "examples", "accepted_examples"}
RISING |= {"streak", "rule_accepts", "recent_accepts", "agreeing_rules", "around", "above", "below"}
FALLING = {"missing_words", "rule_rejects", "recent_rejects", "was_passed_over"}


def examples_of(commit):
    """The commit's tally, and the prior, the features and the label of each candidate."""
    programmer, rows = Programmer(commit), []

    def labelling(request):
        candidates = candidates_for(request)
        for candidate, features in candidates:
            judgement = programmer.remainder(candidate.uri).judge(candidate.edit)
            if judgement != "partly right" and is_learned(candidate):
                rows.append((candidate.confidence, features, judgement == "right"))
        return ranked(request, candidates)

    provider = Provider("predictor", labelling, rebase=False)
    return programmer.play([provider], Settings(min_confidence=0.4)), rows


def fit(rows_by_commit):
    rows = [row for commit in rows_by_commit for row in commit]
    names = sorted({name for _, features, _ in rows for name in features})
    table = np.array([[f.get(name, MISSING) for name in names] for _, f, _ in rows], np.float32)
    # One sweeping commit must not outvote many small ones.
    weights = [
        min(1, math.sqrt(40 / max(sum(label for _, _, label in commit), 1)))
        for commit in rows_by_commit
        for _ in commit
    ]
    data = lightgbm.Dataset(
        table,
        [label for _, _, label in rows],
        weight=weights,
        init_score=[log_odds_of(prior) for prior, _, _ in rows],
    )
    options = {
        "objective": "binary",
        "num_leaves": MOST_LEAVES,
        "learning_rate": 0.08,
        "min_sum_hessian_in_leaf": 8,
        "lambda_l2": 20,
        "feature_fraction": 0.5,
        "max_bin": 63,
        "monotone_constraints": [(name in RISING) - (name in FALLING) for name in names],
        "deterministic": True,
        "num_threads": 2,
        "verbosity": -1,
    }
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
    clone = folder / name.replace("/", "+")
    if not clone.exists():
        url = f"https://github.com/{name}"
        subprocess.run(["git", "clone", "--quiet", "--bare", url, clone], check=True)
    return islice(filter(is_fair_size, commits_of(clone, HISTORIES[name], SUFFIXES)), count)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--commits", type=int, default=140, help="from each repository")
    options = parser.parse_args()
    rows_by_commit = []
    with ProcessPoolExecutor() as pool:
        for name in HISTORIES:
            total = Tally()
            commits = commits_in(options.folder, name, options.commits)
            for tally, rows in pool.map(examples_of, commits):
                total.add(tally)
                rows_by_commit.append(rows)
            print(f"{name}: saved {total.saved:.1%} at {total.precision:.1%}", flush=True)
    write(fit(rows_by_commit))
    print(f"Fitted {WEIGHTS.name} on {sum(map(len, rows_by_commit)):,} candidates.")


if __name__ == "__main__":
    main()
