"""The suggestions that a user counts on. They are shown even where the trees doubt them."""

from reactor.providers.predictor.candidate import REFACTORINGS, Candidate, Features

EXPECTED = 0.5
_COMPELLING = 0.88
"""As for a call that no longer fits its function, which stays broken while the body is edited."""
_SMALL_EDIT_LINES = 4
_LATELY = 5
_NEAR_LINES = 12
_ALIKE, _SAME = 0.6, 0.75
_TELLING_LENGTH = 15
"""A shorter line, such as `break;`, says too little about its place."""


def is_expected(candidate: Candidate, features: Features) -> bool:
    """Whether silence would surprise the user, though past commits more often went another way."""
    if features["rule_rejects"]:
        return False
    if candidate.kind in REFACTORINGS:
        is_under_way = features["rule_accepts"] and features["last_was_accepted"]
        needed = EXPECTED if is_under_way or _is_plain(features) else _COMPELLING
        return candidate.confidence >= needed
    if "kind extraction" in features and features["agreeing_rules"] >= 2:
        return True  # The user has put the variable in one place, and this is another.
    is_due = _is_twin(features) if features["is_exhaustive"] else _is_next(features)
    return is_due and _was_made_twice(features)


def _is_plain(features: Features) -> bool:
    """Whether a small edit lately called for it. A large one is often half of a move."""
    is_small = 0 < features["cause_lines"] <= _SMALL_EDIT_LINES
    return is_small and features["age"] <= _LATELY and not features["pattern_rejects"]


def _was_made_twice(features: Features) -> bool:
    return bool(
        features.get("kin", 0) >= 2
        and (features["examples"] >= 2 or features.get("parts", 0) >= 2)
        and features.get("likeness", 0) >= _ALIKE
        and features.get("is_same_context", True)
        and (features.get("is_literal") or features["streak"] >= 2)
        and features.get("share_of_parts", 1) >= 1
        and not (features.get("is_rename") or "kind sibling" in features)
        and not (features.get("is_just_written") or features.get("was_passed_over"))
    )


def _is_twin(features: Features) -> bool:
    """With no cursor to go by, only a place that is all but the same is expected."""
    is_needed = features.get("uses_of_declared") != 0
    length = max(features.get("line_length", 0), features.get("removed_length", 0))
    is_telling = features.get("old_lines") and length >= _TELLING_LENGTH
    fits_in = is_telling or features.get("around", 0) >= _SAME
    return bool(features.get("likeness", 0) >= _SAME and fits_in and is_needed)


def _is_next(features: Features) -> bool:
    """Whether it goes on with the last two edits, just below them."""
    return bool(
        features["age"] == 0
        and features.get("kin_streak", 0) >= 2
        and features["is_in_last_document"]
        and features["is_next"]
        and features["lines_from_last_edit"] <= _NEAR_LINES
        and not features["peers_passed_over"]
    )
