"""Rebuilds the completer's weights from public git histories, and reports how well they hold up.

    pip install -e '.[fit]'
    python tests/benchmarks/fit_completer.py FOLDER

FOLDER keeps the clones, and gets those that it lacks. Each of the three networks works on what the
one before it gives, so a simulated typist makes the commits three times. One commit in ten is held
out. It takes about a quarter of an hour on two cores.
"""

import argparse
import multiprocessing
import os
import random
import re
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path

import msgspec
import numpy as np
from histories import HISTORIES, clone

from reactor import Edit
from reactor.index.vocabulary import LINE_END, TOKEN
from reactor.project.commits import Commit, commits_of
from reactor.providers.completer import choosing, likeness, next_token
from reactor.providers.completer.completing import line_around_cursor, line_search
from reactor.providers.completer.drafting import drafts
from reactor.providers.completer.network import WEIGHTS, Layer, Stored
from reactor.scoring import SUFFIXES, is_fair_size
from reactor.scoring.checkout import Checkout
from reactor.scoring.typist import MOST_KEYS, Typist
from reactor.session import backstage
from reactor.text.diff import differing_runs
from reactor.text.text import split_lines
from reactor.text.tokens import indent_of

ALONE_RATE = 0.25
"""The share of commits that are also made in short excerpts alone, as in a new project."""
CLOSING_RATE = 0.3
"""The share that are made in an editor that closes brackets and quotes."""
PAIRS = {"(": ")", "[": "]", "{": "}", '"': '"', "'": "'"}


class Sampler(Typist):
    """Takes no suggestion. It stops at some keys, and notes groups of rows and which are right."""

    def __init__(self, commit, chance):
        super().__init__(commit)
        self.groups, self.chance = [], chance

    def ask(self):
        return None

    def type_on(self, document, rest):
        """Changes the document only once for each line, which is all that the search can see."""
        parts = backstage(self._session)
        while True:
            snapshot = parts.workspace.snapshots()[document.uri]
            line = re.match(r"[^\r\n]*", rest)[0]
            written = re.match(r"[^\r\n]*(\s*\n[ \t]*)?", rest)[0] or rest
            if (sides := line_around_cursor(snapshot)) and len(line) < 200:
                search = line_search(parts.index, snapshot, sides[0])
                written = self.along_line(search, *sides, line, rest) or written
            if not written:
                return
            document.apply(Edit.replace(*[document.selection.end] * 2, written), origin="user")
            if written == rest and "\n" not in rest:
                return
            rest = rest[len(written) :]

    def along_line(self, search, before, after, line, rest):
        """Stops before some tokens or within them. What follows on the line is the answer there."""
        stops = {len(line)}
        for token in TOKEN.finditer(line):
            stops |= {
                token.start(),
                token.start() + int(len(token[0]) * self.chance.random() ** 2.5),
            }
        for at in sorted(stops):
            if self.chance.random() < self.RATE:
                cursor = search.surroundings.cursor(before + line[:at], after)
                self.sample(search.model, cursor, rest[at:])

    def sample(self, model, cursor, rest):
        context, prefix, vocabulary = cursor.context, cursor.prefix, model.vocabulary
        line, *below = (prefix + rest + cursor.after).split("\n")
        tokens = TOKEN.findall(line.rstrip())
        codes = [*map(vocabulary.__getitem__, tokens[:2]), LINE_END]
        if prefix and tokens[:1] == [prefix]:  # A whole token: the one after it is wanted too.
            if self.chance.random() < 0.4:
                self.note(model, context, prefix, codes[0])
            context, prefix, codes = context.then(codes[0], vocabulary), "", codes[1:]
        self.note(model, context, prefix, codes[0])
        if codes[0] == LINE_END and (filled := [n for n, it in enumerate(below) if it.strip()]):
            code = vocabulary.indentation(context.indent, indent_of(below[filled[0]]), filled[0])
            self.note(model, context.then(LINE_END, vocabulary), "", code)


class PlaceSampler(Sampler):
    FEATURES, RATE, COMMITS, HIDDEN, EPOCHS, BATCH = likeness.FEATURES, 0.2, 100, [32], 6, 128

    def note(self, model, context, prefix, wanted):
        places, same_argument = model.retrieval.places(context, prefix)
        following = model.retrieval.codes[places]
        fits = np.isin(following, model.fitting(following.tolist(), prefix))
        if fits.any():
            rows = model.likeness.of(places, same_argument, context, prefix)
            self.groups.append((rows[fits], following[fits] == wanted))


class TokenSampler(Sampler):
    FEATURES, RATE, COMMITS, HIDDEN, EPOCHS, BATCH = next_token.FEATURES, 1, 100, [64, 32], 8, 256

    def note(self, model, context, prefix, wanted):
        if found := model.candidates(context, prefix):
            self.groups.append((found.rows, np.array(found.codes) == wanted))


class DraftSampler(Sampler):
    """Takes or types along the draft that would be shown, so that each counts once, as in use."""

    FEATURES, COMMITS, HIDDEN, EPOCHS, BATCH = choosing.FEATURES, 70, [16], 3, 256

    def along_line(self, search, before, after, line, rest):
        """Gives what was written, if a draft took it past the line."""
        closes, at, ahead = random.Random(self._commit.id).random() < CLOSING_RATE, 0, ""
        least_chance = self.chance.uniform(0.5, 0.75)
        while at <= len(line):
            cursor = search.surroundings.cursor(before + line[:at], ahead + after)
            shown, key = self.sample(search.model, cursor, rest[at:], least_chance), line[at : at + 1]
            agreed = len(os.path.commonprefix([shown, rest[at:]]))
            if not agreed and key and ahead.startswith(key):
                ahead = ahead[1:]
            elif not agreed and closes and key in PAIRS and PAIRS[key] in line[at + 1 :]:
                ahead = ahead if cursor.context.quote else PAIRS[key] + ahead
            at += agreed or 1
        return rest[:at] if agreed else None

    def sample(self, model, cursor, rest, least_chance):
        found = list(filter(choosing.is_worth_a_glance, drafts(model, cursor)))
        if found:
            rows = choosing.described(found, cursor, model.corpus)
            are_right = np.array([rest.startswith(draft.text) for draft in found])
            self.groups += zip(rows[:, None], are_right[:, None], strict=True)
        best = choosing.best_of(((draft, draft.chance) for draft in found), least_chance)
        return best[0].text if best else ""


STAGES = {"places": PlaceSampler, "tokens": TokenSampler, "drafts": DraftSampler}


def excerpts_of(commit, chance):
    """Yields each run of changed lines as a commit of its own, with a few lines around it."""
    for path, text in commit.after.items():
        old, new = split_lines(commit.before[path]), split_lines(text)
        for i, j, k, m in differing_runs(old, new):
            above = "".join(new[max(k - int(2 ** chance.uniform(1, 6)), 0) : k])
            below = "".join(old[j : j + chance.choice([0, 1, 3, 20])])
            before, after = (above + "".join(it) + below for it in (old[i:j], new[k:m]))
            yield Commit(commit.id, {path: before}, {path: after})


def samples_of(stage, folder, name):
    """Gives the rows, the labels, the size of each group, and whether each group is held out."""
    sampler, repository = STAGES[stage], clone(name, folder)
    checkout, groups, is_held = Checkout(repository), [], []
    commits = filter(is_fair_size, commits_of(repository, HISTORIES[name], SUFFIXES))
    fitting = (it for it in commits if 0 < Typist(it).keys.unaided <= MOST_KEYS)
    for number, commit in enumerate(islice(fitting, sampler.COMMITS)):
        chance = random.Random(stage + commit.id)
        runs = [(commit, checkout.tokens_before(commit))]
        if chance.random() < ALONE_RATE:
            runs += ((excerpt, None) for excerpt in excerpts_of(commit, chance))
        for made, files in runs:
            typist = sampler(made, chance)
            typist.count_keys(files)
            groups += ((rows.astype(np.float16), labels) for rows, labels in typist.groups)
            is_held += [number % 10 == 0] * len(typist.groups)
    rows, labels = zip(*groups, strict=True)
    return np.concatenate(rows), np.concatenate(labels), np.array([*map(len, rows)]), is_held


def fit(stage, rows, labels, sizes, is_held):
    """Fits a softmax over each group, in which a score of 0 stands for "none of these"."""
    import torch

    torch.manual_seed(0)
    sampler, some = STAGES[stage], rows[:: 1 + len(rows) // 500_000].astype(np.float32)
    mean, scale = torch.tensor(some.mean(0)), torch.tensor(some.std(0).clip(0.1))
    widths = [rows.shape[1], *sampler.HIDDEN, 1]
    layers = [torch.nn.Linear(a, b) for a, b in zip(widths, widths[1:], strict=False)]
    model = torch.nn.Sequential(*[it for layer in layers for it in (layer, torch.nn.ReLU())][:-1])
    starts = sizes.cumsum() - sizes

    def chances(groups):
        owner = np.arange(len(groups)).repeat(sizes[groups])
        at = (
            np.arange(len(owner)) + (starts[groups] - sizes[groups].cumsum() + sizes[groups])[owner]
        )
        inputs = torch.tensor(rows[at]).float()
        scores = model((inputs - mean) / scale)[:, 0] + (inputs[:, 0] if stage == "drafts" else 0)
        odds = scores.clamp(-30, 30).exp()
        owner, is_right = torch.tensor(owner), torch.tensor(labels[at]).float()
        total = partial(torch.zeros(len(groups)).index_add, 0, owner)
        whole, right = 1 + total(odds), total(odds * is_right) + (total(is_right) == 0)
        return -(right / whole).log().mean(), odds / whole[owner], is_right

    learned, held = np.flatnonzero(~is_held), np.flatnonzero(is_held)
    batches = len(learned) // sampler.BATCH
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 6e-3, sampler.EPOCHS * batches)
    for epoch in range(sampler.EPOCHS):
        for groups in np.array_split(np.random.default_rng(epoch).permutation(learned), batches):
            optimizer.zero_grad()
            chances(groups)[0].backward()
            optimizer.step()
            schedule.step()
    with torch.no_grad():
        loss, stated, is_right = chances(held)
        print(f"{stage}: {len(learned):,} groups; held-out loss {loss:.4f}", flush=True)
        for low in (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9) if stage != "places" else ():
            band = is_right[(low <= stated) & (stated < low + 0.1)]
            print(f"  stated {low} to {low + 0.1:.1f}: {band.mean():.0%} of {len(band):,} right")
        layers[0].weight /= scale
        layers[0].bias -= layers[0].weight @ mean
        return [Layer(rounded(it.weight.T), rounded(it.bias)) for it in layers]


def rounded(values):
    return values.double().numpy().round(4).tolist()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--stages", nargs="+", choices=STAGES, default=[*STAGES])
    options = parser.parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    for stage in options.stages:
        # New processes, so that they load the weights of the stages before.
        with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
            parts = list(pool.map(partial(samples_of, stage, options.folder), HISTORIES))
        layers = fit(stage, *map(np.concatenate, zip(*parts, strict=True)))
        stored = msgspec.json.decode(WEIGHTS.read_bytes()) if WEIGHTS.exists() else {}
        stored[stage] = Stored(list(STAGES[stage].FEATURES), layers)
        WEIGHTS.write_bytes(msgspec.json.encode(stored) + b"\n")


if __name__ == "__main__":
    main()
