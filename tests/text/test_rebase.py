import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.strategies import edited, edits, strings

from reactor.text import Edit, Replacement, rebase

replace = Edit.replace


def test_typing_part_of_a_proposal_leaves_the_rest():
    assert rebase(replace(1, 6, "bCDEF"), replace(2, 5, "CD"), "abcdefg") == replace(4, 5, "EF")


@pytest.mark.parametrize(
    ("typed", "result"),
    [
        (replace(0, 0, "# note\n"), "# note\nx = price + 1"),
        (replace(4, 4, "-"), "x = -price + 1"),
        (replace(8, 8, ".net"), "x = price.net + 1"),
        (replace(8, 12, ""), "x = price"),
        (replace(0, 4, ""), "price + 1"),
        (replace(6, 8, ""), "x = price + 1"),
        (replace(4, 4, "pr"), "x = price + 1"),
        (replace(4, 8, "fee"), None),
        (replace(8, 8, "s"), None),
        (replace(4, 4, "my_"), None),
        (replace(2, 6, ""), None),
    ],
)
def test_what_the_user_does_meanwhile(typed, result):
    base = "x = cost + 1"
    rest = rebase(replace(4, 8, "price"), typed, base)
    assert (None if rest is None else rest.apply(typed.apply(base))) == result


def test_another_insertion_at_the_same_place_conflicts():
    assert rebase(replace(2, 2, "b\n"), replace(2, 2, "c\n"), "a\n") is None


@given(edited())
def test_typing_all_of_a_proposal_leaves_nothing(case):
    base, edit = case
    assert rebase(edit, edit, base) == Edit()


@given(strings, strings, strings, st.data())
def test_typing_any_start_of_a_proposal_still_reaches_its_result(left, old, new, data):
    base, start, end = left + old, len(left), len(left + old)
    typed = replace(start, end, new[: data.draw(st.integers(0, len(new)))])
    assert rebase(replace(start, end, new), typed, base).apply(typed.apply(base)) == left + new


@given(edited(), strings, st.data())
def test_edits_in_different_places_commute(case, other, data):
    base, proposed = case
    typed = data.draw(edits(other))
    moved = Edit(tuple(part.shifted(len(other) + 1) for part in proposed.replacements))
    whole = f"{other}|{base}"
    result = rebase(moved, typed, whole).apply(typed.apply(whole))
    assert result == f"{typed.apply(other)}|{proposed.apply(base)}"


def test_brackets_around_a_call_are_made_by_one_replacement_of_it():
    around = Edit.of([Replacement(0, 0, "(await "), Replacement(4, 4, ")")])
    assert rebase(around, Edit.replace(0, 4, "(await f(x))"), "f(x).y") == Edit()
    assert rebase(around, Edit.replace(0, 3, "(await f(x)"), "f(x).y") == Edit()
