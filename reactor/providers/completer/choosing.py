"""Chooses the draft to offer."""

import re
from collections.abc import Iterable

from reactor.providers.completer.drafting import Draft
from reactor.text.tokens import without_blanks

_WORD = re.compile(r"\w+")
_FEWEST_KEYS = 5
_FEWEST_KEYS_TO_PAUSE = 7
_COST_OF_A_MISTAKE = 6.0
_COST_OF_A_PAUSE = 3.0


def best_of(drafts: Iterable[Draft], least_chance: float) -> Draft | None:
    """Gives the draft that saves the most keys on average, of those that are likely enough."""
    likely = (it for it in drafts if it.chance >= least_chance and _is_worth_a_glance(it))
    return max(likely, key=_worth, default=None)


def _is_worth_a_glance(draft: Draft) -> bool:
    """Tells whether a draft is more than a few characters, or a word that the editor can finish."""
    keys = len(without_blanks(draft.text))
    if draft.stop == "line end":
        return keys >= _FEWEST_KEYS and not _WORD.fullmatch(draft.text.strip())
    fewest = _FEWEST_KEYS if draft.stop == "rejoins" else _FEWEST_KEYS_TO_PAUSE
    return keys >= fewest and len(_WORD.findall(draft.text)) > 1


def _worth(draft: Draft) -> float:
    keys = len(without_blanks(draft.text)) - _COST_OF_A_PAUSE * (draft.stop == "pause")
    return draft.chance * keys - (1 - draft.chance) * _COST_OF_A_MISTAKE
