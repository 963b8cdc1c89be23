import msgspec
import pytest
from hypothesis import given
from support.strategies import edited, strings

from reactor.text import Edit, LineEdit, Replacement, RootedEdit, Text, compose, diff


@given(edited(3))
def test_composing_equals_applying_in_turn(case):
    base, a, b, c = case
    result = c.apply(b.apply(a.apply(base)))
    assert compose([a, b, c]).apply(base) == a.then(b.then(c)).apply(base) == result


@given(edited())
def test_inverting_restores_the_base(case):
    base, edit = case
    assert edit.invert(base).apply(edit.apply(base)) == base
    assert RootedEdit(Text(base), edit).invert().result == Text(base)


@given(edited())
def test_trimmed_and_joined_edits_give_the_same_result(case):
    base, edit = case
    assert edit.trimmed(base).apply(base) == edit.apply(base)
    assert Edit((edit.as_one(base),)).apply(base) == edit.apply(base)
    assert len(edit.apply(base)) == len(base) + edit.growth


@given(edited())
def test_an_offset_follows_its_untouched_character(case):
    base, edit = case
    for offset, character in enumerate(base):
        if not any(part.start <= offset < part.end for part in edit.replacements):
            assert edit.apply(base)[edit.map_offset(offset)] == character


@given(edited())
def test_everything_survives_serialization(case):
    base, edit = case
    for value in (edit, RootedEdit(Text(base), edit), LineEdit.from_edit(edit, Text(base))):
        assert msgspec.json.decode(msgspec.json.encode(value), type=type(value)) == value


@given(strings, strings)
def test_a_diff_leads_from_one_text_to_the_other(old, new):
    assert diff(old, new).apply(old) == new
    assert not diff(old, old)


def test_a_diff_has_a_replacement_for_each_changed_place():
    assert diff("a = 1\nb\nc = 2\n", "a = 5\nb\nc = 7\n") == Edit(
        (Replacement(4, 5, "5"), Replacement(12, 13, "7"))
    )


@pytest.mark.parametrize("line", ["row {}\n", "same\n"])
def test_long_texts_are_compared_in_parts(line):
    body = "".join(line.format(number) for number in range(25_000))
    old, new = f"a\n{body}b\n", f"x\n{body}y\n"
    assert [part.text for part in diff(old, new).replacements] == ["x", "y"]


def test_words_can_be_followed_through_a_new_layout():
    old, new = "if a:\n  bb=1\n  gone\n  cc\n", "if a:\r\n\r\n\tbb=1\r\n\tnew\r\n\tcc\r\n"
    edit = diff(old, new)
    assert edit.apply(old) == new
    for word in ["a", "bb", "1", "cc"]:
        assert edit.map_offset(old.index(word)) == new.index(word)


def test_trimming_keeps_crlf_whole():
    assert diff("a\r\n", "a\n") == Edit.replace(1, 3, "\n")
    assert diff("a\r\n", "a\rb") == Edit.replace(1, 3, "\rb")


def test_typing_and_backspacing_compose_to_nothing():
    assert not Edit.replace(2, 2, "q").then(Edit.replace(2, 3, ""))


def test_replacements_may_come_in_any_order():
    assert Edit.of([Replacement(2, 3, "C"), Replacement(0, 1, "A")]).apply("abc") == "AbC"


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Replacement(3, 2, ""), r"\[3, 2\) is not a range"),
        (lambda: Replacement(-1, 2, ""), "not a range"),
        (lambda: Edit.of([Replacement(0, 2, ""), Replacement(1, 3, "")]), "overlap"),
        (lambda: Edit.replace(0, 9, "").apply("abc"), "ends at 9, past a text of 3"),
    ],
)
def test_impossible_edits_are_refused(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()
