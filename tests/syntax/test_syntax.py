import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reactor.syntax import Syntax, language_of

LANGUAGES = ["python", "javascript", "typescript", "typescriptreact", "go", "rust", "java"]
PIECES = [
    *"aaabé🙂\ud800\0\ufeff(){}[].,:;='\"`#<>* \n\r",
    *(":=", "=>", "${", "//", "def ", "func ", "class ", "import ", "const ", " as ", " from "),
]
texts = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


@pytest.mark.parametrize(
    ("uri", "declared", "language"),
    [
        ("file:///a/b.py", None, "python"),
        ("file:///a/B.TSX", None, "typescriptreact"),
        ("file:///a/b.mjs", "plaintext", "javascript"),
        ("file:///a/b.tsx", "tsx", "typescriptreact"),
        ("file:///a/b.js", "typescript", "typescript"),
        ("untitled:1", "elm", "elm"),
        ("file:///a.py/go", None, "plaintext"),
    ],
)
def test_language_of(uri, declared, language):
    assert language_of(uri, declared) == language


@pytest.mark.parametrize(
    ("language", "text", "contexts"),
    [
        ("python", "é = f'a{b}' # c", "....sss...s.ccc"),
        ("typescript", "let a: string = `🙂${b}` // c", "................ss....s.cccc"),
        ("go", 'var a = "b" /* c */', "........sss.ccccccc"),
        ("plaintext", "'a' # b", "......."),
    ],
)
def test_context_at(language, text, contexts):
    syntax, letters = Syntax(language, text), {"code": ".", "string": "s", "comment": "c"}
    assert "".join(letters[syntax.context_at(at)] for at in range(len(text))) == contexts


def test_errors_come_and_go_with_edits():
    whole = Syntax("python", "f(a)\n")
    assert not whole.has_errors
    broken = whole.edited("f(a\n")
    assert broken.has_errors
    assert not broken.edited("f(a,\n").edited("f(a, b)\n").has_errors
    assert [name.start for name in whole.names("a")] == [2]


def test_a_language_without_a_grammar_has_no_names_and_no_errors():
    syntax = Syntax("elm", "a (").edited("a ((")
    assert (syntax.has_grammar, syntax.has_errors, syntax.names("a")) == (False, False, ())


def test_a_text_that_lacks_the_word_needs_no_grammar():
    script = """if True:
        import sys
        from reactor.syntax import Syntax
        assert not Syntax("go", "var a").edited("var ab").names("a")
        print([module for module in sys.modules if module.startswith("tree_sitter_")])
    """
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


@given(st.sampled_from(LANGUAGES), texts, texts)
def test_names_stand_where_they_say_in_any_text(language, before, after):
    earlier = Syntax(language, before)
    for syntax in (earlier, earlier.edited(before), earlier.edited(before + after)):
        assert all(syntax.text[name.start : name.end] == "a" for name in syntax.names("a"))


STATEMENTS = ["a = b\n", "def f(a):\n    return a\n", "é = 'a'\r\n", "# a\r", "class a: b\n"]
programs = st.lists(st.sampled_from(STATEMENTS), max_size=8).map("".join)


@given(st.lists(programs, min_size=2, max_size=4))
def test_reparsing_agrees_with_parsing_afresh(versions):
    def roles(syntax):
        return [(name.start, name.role) for name in syntax.names("a")], syntax.has_errors

    syntax = Syntax("python", "")
    for text in versions:
        syntax = syntax.edited(text)
        assert roles(syntax) == roles(Syntax("python", text))
