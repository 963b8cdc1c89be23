import pytest
from hypothesis import given
from support.strategies import edited, strings

from reactor.text import Edit, LineEdit, LineReplacement, Text


def all_lines(text):
    return [text.lines(line, line + 1) for line in range(text.line_count)]


def test_only_lf_crlf_and_cr_end_a_line():
    assert all_lines(Text("a\fb\u2028c\nd\r\ne\r")) == ["a\fb\u2028c\n", "d\r\n", "e\r", ""]


@pytest.mark.parametrize(("value", "ending"), [("a\r\nb\n", "\r\n"), ("a\r", "\r"), ("a", "\n")])
def test_the_first_line_sets_the_line_ending(value, ending):
    assert Text(value).line_ending == ending


@given(edited(4))
def test_an_edited_text_has_the_lines_of_a_fresh_one(case):
    base, *edits = case
    text = Text(base)
    for edit in edits:
        assert "".join(all_lines(text)) == str(text)
        text = text.apply(edit)
        fresh, offsets = Text(text.value), range(len(text) + 1)
        assert all_lines(text) == all_lines(fresh)
        assert list(map(text.position, offsets)) == list(map(fresh.position, offsets))


@given(strings)
def test_positions_and_offsets_agree(value):
    text = Text(value)
    for offset in range(len(text) + 1):
        line, column = text.position(offset)
        assert text.line_span(offset) == (text.line_start(line), text.line_start(line + 1))
        assert column == len(value[text.line_start(line) : offset].encode("utf-16-le")) // 2
        if value[max(offset - 1, 0) : offset + 1] != "\r\n" or offset == 0:
            assert text.offset(line, column) == offset


@pytest.mark.parametrize(
    ("line", "column", "offset"), [(0, 99, 2), (9, 0, 6), (-1, -1, 0), (0, 2, 1), (1, 99, 6)]
)
def test_positions_outside_the_text_are_clamped(line, column, offset):
    assert Text("a🎉\r\nbc").offset(line, column) == offset


@given(edited())
def test_the_line_view_gives_the_same_result(case):
    base, edit = case
    assert LineEdit.from_edit(edit, Text(base)).apply(Text(base)).value == edit.apply(base)


def test_the_line_view_leaves_out_common_lines():
    view = LineEdit.from_edit(Edit.replace(0, 6, "a\nX\nc\n"), Text("a\nb\nc\n"))
    assert view.replacements == (LineReplacement(1, 2, ("X\n",)),)


def test_line_replacements_may_come_in_any_order():
    edit = LineEdit.of([LineReplacement(2, 2, ("z\n",)), LineReplacement(0, 1, ())])
    assert edit.apply(Text("a\nb\n")) == Text("b\nz\n")


@pytest.mark.parametrize(
    ("ranges", "message"),
    [([(2, 1)], "not a range"), ([(0, 2), (1, 2)], "overlap"), ([(0, 5)], "past a text of 2")],
)
def test_impossible_line_edits_are_refused(ranges, message):
    with pytest.raises(ValueError, match=message):
        LineEdit.of(LineReplacement(*span, ()) for span in ranges).apply(Text("a\nb"))


def test_columns_can_count_code_points():
    text = Text("one\n😀😀 two\n")
    assert (text.position(7), text.position(7, code_points=True)) == ((1, 5), (1, 3))
    assert (text.offset(1, 5), text.offset(1, 3, code_points=True)) == (7, 7)
    assert text.offset(1, 99, code_points=True) == 10
