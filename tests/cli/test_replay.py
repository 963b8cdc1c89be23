import re
import subprocess
import sys
from pathlib import Path

import pytest
from support.command import REACTOR, Terminal, piped

EXAMPLE = Path(__file__).parents[2] / "examples" / "recording.jsonl"

OPERATORS = """
def no_renames(suggestions):
    return suggestions.filter(lambda suggestion: "rename" not in suggestion.explanation)

def faulty(suggestions):
    return suggestions.map(lambda suggestion: 1 / 0)
"""


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    Path("my_operators.py").write_text(OPERATORS)


def figures(output, name):
    return re.split(r"\s{3,}", re.search(rf"^{name}\s{{3,}}(.*)", output, re.MULTILINE)[1])


def accepts(output):
    return [int(re.fullmatch(r"(\d+) \(\d+%\)", cell)[1]) for cell in figures(output, "accepted")]


def test_the_timeline_has_outcomes_and_reasons_for_silence():
    done = piped("replay", EXAMPLE)
    assert done.exit_code == 0
    assert "rename total to amount" in done.stdout
    assert "predictor: nothing to suggest" in done.stdout
    assert accepts(done.stdout) == [3]
    assert "\x1b" not in done.stdout


def test_a_terminal_gets_colour():
    assert "\x1b[32m✓" in Terminal("replay", EXAMPLE).finish()


def test_settings_are_compared_side_by_side():
    slow, quick = "delay.base=3,delay.backoff=false", 'secrets=["a","b"], deadline=none'
    output = piped("replay", EXAMPLE, "--compare", slow, "--compare", quick).stdout
    assert figures(output, "Suggestions") == ["stock", slow, quick]
    assert accepts(output) == [3, 0, 3]


@pytest.mark.parametrize("source", ["my_operators.py", "my_operators"])
def test_an_operator_is_compared_with_the_stock_pipeline(source):
    output = piped("replay", EXAMPLE, "--compare", f"refine={source}:no_renames").stdout
    assert accepts(output) == [3, 0]


def test_a_faulty_operator_is_drawn_and_has_one_traceback():
    command = [*REACTOR, "replay", EXAMPLE, "--compare", "refine=my_operators.py:faulty"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert "ZeroDivisionError" in done.stdout
    assert done.stderr.count("Traceback") == 1


@pytest.mark.parametrize(
    ("description", "message"),
    [
        ("delay.bsae=1", "did you mean delay.base?"),
        ("base=1", "did you mean delay.base?"),
        ("min-confidence=1", "did you mean min_confidence?"),
        ("zzz=1", "use min_confidence"),
        ("on_request=true", "no setting 'on_request'"),
        ("disabled=[]", "no setting 'disabled'"),
        ("delay.base", "expected NAME=VALUE"),
        ("delay.base=soon", "Expected `float`, got `str` - at `delay.base`"),
        ("delay.base=-1", "base must be a finite number"),
        ("deadline=NaN", "deadline must be a finite number"),
        ("refine=my_operators.py", "FILE.py:NAME"),
        ("refine=gone.py:f", "cannot load gone.py"),
        ("refine=my_operators.py:no_rename", "did you mean no_renames?"),
    ],
)
def test_a_bad_comparison_is_explained(description, message):
    done = piped("replay", EXAMPLE, "--compare", description)
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr


def test_a_cut_off_recording_says_so_in_both_forms():
    Path("cut.jsonl").write_bytes(EXAMPLE.read_bytes()[:4000])
    assert "was cut off" in piped("replay", "cut.jsonl").stdout
    assert "was cut off" in piped("replay", "cut.jsonl", "--html", "cut.html").stderr
    assert "was cut off" in Path("cut.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["gone.jsonl"], "cannot read gone.jsonl"),
        (["my_operators.py"], "not a recording"),
        (["mine.jsonl", "--html", "gone/page.html"], "cannot write gone/page.html"),
        (["mine.jsonl", "--html", "./mine.jsonl"], "would overwrite the recording"),
    ],
)
def test_a_bad_file_is_named(arguments, message):
    Path("mine.jsonl").write_bytes(EXAMPLE.read_bytes())
    done = piped("replay", *arguments)
    assert done.exit_code == 2
    assert message in done.stderr
    assert Path("mine.jsonl").read_bytes() == EXAMPLE.read_bytes()
