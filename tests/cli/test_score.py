import json

import pytest
from support.command import piped
from support.formats import assert_keeps

SOURCE = "def f(rows):\n    total = 0\n    total += 1\n    show(total)\n    return total\n"


@pytest.fixture
def renamed(repository):
    repository.commit({"año.py": SOURCE, "other.py": "x = 1\n"})
    repository.commit({"año.py": SOURCE.replace("total", "amount")})
    repository.commit({"other.py": "x = 2\n"})
    return repository


def test_it_tells_what_would_have_been_saved_and_on_which_edits(renamed):
    report = piped("score", renamed.root).stdout
    assert "In 1 commit, reactor would have made" in report
    assert "100% were right" in report
    assert "rename" in report


def test_json_has_the_same_figures_in_the_fields_of_version_1(renamed):
    figures = json.loads(piped("score", "--json").stdout)
    right = sum(kind["right"] for kind in figures["kinds"].values())
    assert_keeps("score-v1.json", figures, may_vary={"saved", "shown", "right"})
    assert figures["saved"] == right / 4 >= 0.5


def test_a_suggestion_that_the_commit_did_not_take_counts_as_wrong(repository):
    rows = "".join(f"register(handler_{n}, retries=1, timeout=30)\n" for n in range(9))
    repository.commit({"a.py": rows})
    repository.commit({"a.py": rows.replace("retries=1", "retries=5", 5)})
    assert 0 < json.loads(piped("score", "--json").stdout)["precision"] < 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--revision", "nowhere"], "unknown revision: 'nowhere'"),
        (["--revision", "HEAD~2"], "no commit changes 3 to 40 places"),
        ([".."], "not in a git repository"),
    ],
)
def test_bad_input_gets_one_clear_line(renamed, arguments, message):
    result = piped("score", *arguments)
    assert (result.exit_code, len(result.stderr.splitlines())) == (2, 1)
    assert message in result.stderr


def test_it_counts_the_keys_that_completions_save_from_files_that_the_commit_left_alone(repository):
    line = "journal.append(Entry(user.name, clock.now()))\n"
    repository.commit({f"lib/{name}.py": f"{name}()\n{line}" for name in "abcd"})
    repository.commit({"app/main.py": "one()\ntwo()\nthree()\n"})
    repository.commit({"app/main.py": f"one()\n{line}two()\n{line}three()\n{line}"})
    keys = json.loads(piped("score", "--json").stdout)["keys"]
    assert (keys["commits"], keys["unaided"]) == (1, 3 * (4 + len("".join(line.split()))))
    assert 0.7 < keys["saved"] < 1
    assert f"of {keys['unaided']} keys ({keys['saved']:.1%})" in piped("score").stdout
