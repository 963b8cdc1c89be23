"""Gives each draft its chance of being wanted whole, and chooses the one to offer."""

import math
import re
from collections.abc import Iterable, Sequence

import numpy as np
from rapidfuzz.distance import Indel

from reactor.index.corpus import Corpus
from reactor.providers.completer.cursor import Cursor
from reactor.providers.completer.drafting import Draft
from reactor.providers.completer.network import Floats, network
from reactor.text.tokens import indent_of, without_blanks

FEATURES = (
    *("log_odds", "least", "first", "last", "tokens", "keys", "lines", "adapted", "deleted"),
    *("own", "places", "ends_line", "rejoins", "starts_with_line_end", "has_blank_line"),
    *("opens", "ends_in_quote", "ends_in_word", "like_below", "like_above", "depth_below"),
    *("is_shallower_below", "has_text_after", "has_only_closers_after", "has_word_after"),
    *("is_line_empty", "prefix", "column", "in_quote", "in_comment", "gap_above", "gap_below"),
    *("is_closed_below", "is_last_line"),
)

_WORD = re.compile(r"\w+")
_FEWEST_KEYS = 5
_FEWEST_KEYS_TO_PAUSE = 10
_COST_OF_A_MISTAKE = 6.0
_COST_OF_A_PAUSE = 3.0


def is_worth_a_glance(draft: Draft) -> bool:
    """A few characters are not, and the editor finishes single words by itself."""
    keys = len(without_blanks(draft.text))
    if draft.stop == "line end":
        return keys >= _FEWEST_KEYS and not _WORD.fullmatch(draft.text.strip())
    fewest = _FEWEST_KEYS if draft.stop == "rejoins" else _FEWEST_KEYS_TO_PAUSE
    return keys >= fewest and len(_WORD.findall(draft.text)) > 1


def chances_of(drafts: Sequence[Draft], cursor: Cursor, corpus: Corpus) -> list[float]:
    """Corrects each draft's product of chances by what stands around the cursor."""
    rows = described(drafts, cursor, corpus)
    scores = rows[:, 0] + network("drafts", FEATURES)(rows)
    chances: list[float] = (0.5 + 0.5 * np.tanh(scores / 2)).tolist()
    return chances


def best_of(
    rated: Iterable[tuple[Draft, float]], least_chance: float
) -> tuple[Draft, float] | None:
    """Gives the draft that is likely enough and saves the most keys on average, with its chance."""
    return max((it for it in rated if it[1] >= least_chance), key=_worth, default=None)


def _worth(rated: tuple[Draft, float]) -> float:
    draft, chance = rated
    keys = len(without_blanks(draft.text)) - _COST_OF_A_PAUSE * (draft.stop == "pause")
    return chance * keys - (1 - chance) * _COST_OF_A_MISTAKE


def described(drafts: Sequence[Draft], cursor: Cursor, corpus: Corpus) -> Floats:
    """Gives a row of `FEATURES` for each draft."""
    context, below = cursor.context, next(iter(cursor.below), "")
    shared = (
        bool(cursor.after.strip()),
        cursor.has_only_closers_after,
        bool(_WORD.match(cursor.after)),
        not cursor.before.strip(),
        math.log1p(len(cursor.prefix)),
        math.log(context.column),
        bool(context.quote),
        context.in_comment,
        min(cursor.gap_above, 2),
        min(cursor.gap_below, 2),
        bool(context.brackets and cursor.is_closed_below(context.brackets[-1])),
        not below,
    )
    return np.array(
        [(*_described(it, cursor, corpus, below), *shared) for it in drafts], np.float32
    )


def _described(draft: Draft, cursor: Cursor, corpus: Corpus, below: str) -> tuple[float, ...]:
    choices, text, context = draft.choices, draft.text, draft.context
    places = [choice.place for choice in choices]
    own, _, deleted = corpus.traits[corpus.index.owners[places], :3].mean(0).tolist()
    last_line = (cursor.before + text).rpartition("\n")[2].strip()
    depth_below = len(indent_of(below)) - len(context.indent)
    return (
        math.log(draft.chance / (1.001 - draft.chance)),
        min(choice.chance for choice in choices),
        choices[0].chance,
        choices[-1].chance,
        math.log(len(choices)),
        math.log1p(len(without_blanks(text))),
        math.log1p(text.count("\n")),
        min(sum(choice.is_adapted for choice in choices), 3),
        deleted,
        own,
        math.log(len({place - at for at, place in enumerate(places)})),
        draft.stop == "line end",
        draft.stop == "rejoins",
        text.startswith("\n"),
        "\n\n" in text,
        max(-2, min(len(context.brackets) - len(cursor.context.brackets), 2)),
        bool(context.quote),
        text[-1].isalnum(),
        Indel.normalized_similarity(last_line, below.strip()),
        Indel.normalized_similarity(last_line, cursor.above.strip()),
        depth_below > 0,
        depth_below < 0,
    )
