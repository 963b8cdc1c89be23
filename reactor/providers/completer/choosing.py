"""Chooses the draft to offer."""

import re

from reactor.providers.completer.cursor import Cursor
from reactor.providers.completer.drafting import Draft, drafts
from reactor.providers.completer.next_token import TokenModel
from reactor.text.tokens import without_blanks

_WORD = re.compile(r"\w+")
_FEWEST_KEYS, _FEWEST_KEYS_TO_PAUSE = 5, 6
_COST_OF_A_MISTAKE = 10.0
_LEEWAY_FOR_A_WHOLE_LINE = 0.87


def best_draft(model: TokenModel, cursor: Cursor, least_chance: float) -> Draft | None:
    """Gives the draft that saves the most keys on average, of those that are likely enough.

    If that one stops short, and the whole line is nearly likely enough, it gives the line.
    """
    leeway = least_chance * _LEEWAY_FOR_A_WHOLE_LINE
    found = list(filter(_is_worth_a_glance, drafts(model, cursor, leeway)))
    likely = (it for it in found if it.chance >= least_chance)
    best = max(likely, key=_worth, default=None)
    if best and best.stop == "pause":
        lines = (it for it in found if it.stop != "pause")
        return next((it for it in lines if len(it.text) >= len(best.text)), best)
    return best


def _is_worth_a_glance(draft: Draft) -> bool:
    """Tells whether a draft is more than a few characters, or a word that the editor can finish."""
    keys = len(without_blanks(draft.text))
    if draft.stop != "pause":
        return keys >= _FEWEST_KEYS and not _WORD.fullmatch(draft.text.strip())
    return keys >= _FEWEST_KEYS_TO_PAUSE and len(_WORD.findall(draft.text)) > 1


def _worth(draft: Draft) -> float:
    keys = len(without_blanks(draft.text))
    return draft.chance * keys - (1 - draft.chance) * _COST_OF_A_MISTAKE
