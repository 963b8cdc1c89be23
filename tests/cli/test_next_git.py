import json
import shutil

import pytest
from support.command import REACTOR, piped
from support.repository import Repository, write

LIBRARY = "def calc_total(items):\n    return sum(items)\n"
CALLER = "from pricing import calc_total\n\nprint(calc_total([1]))\n"
SHOP = {"src/pricing.py": LIBRARY, "src/app.py": CALLER}
BEGUN = {"src/pricing.py": LIBRARY.replace("calc_total", "subtotal")}
FINISHED = {"src/app.py": CALLER.replace("calc_total", "subtotal")}
CHECK = f"'{REACTOR[0]}' -m reactor next --check"


def script(path, text):
    write(path.parent, {path.name: f"#!/bin/sh\n{text}\n"})
    path.chmod(0o755)
    return str(path)


def check(*arguments):
    return piped("next", "--check", *arguments).exit_code


def is_refused(repository, *arguments, cwd="."):
    done = repository.git(*arguments, "--message=Rename", cwd=cwd, check=False)
    assert bool(done.returncode) == (b"left to make" in done.stderr), done.stderr
    return bool(done.returncode)


@pytest.fixture
def shop(repository):
    repository.commit(SHOP)
    return repository


@pytest.mark.parametrize("hook", [f"{CHECK} src", f"cd src && {CHECK} --staged"])
def test_a_hook_in_a_linked_work_tree(shop, hook):
    shop.git("worktree", "add", "../linked")
    script(shop.root / ".git/hooks/pre-commit", hook)
    write(shop.root.parent / "linked", BEGUN)
    assert is_refused(shop, "commit", "--all", cwd="../linked")
    write(shop.root.parent / "linked", FINISHED)
    assert not is_refused(shop, "commit", "--all", cwd="../linked")


def test_a_hook_checks_just_what_is_committed(shop):
    script(shop.root / ".git/hooks/pre-commit", f"{CHECK} --staged src")
    shop.write(BEGUN | FINISHED)
    shop.git("add", "--all")
    assert is_refused(shop, "commit", "src/pricing.py")
    assert not is_refused(shop, "commit")


def test_a_repository_that_only_the_environment_names(shop, monkeypatch):
    shop.write(BEGUN)
    (shop.root / ".git").rename(shop.root.parent / "store")
    monkeypatch.setenv("GIT_DIR", "../store")
    monkeypatch.setenv("GIT_WORK_TREE", ".")
    assert check("src") == 1


@pytest.mark.parametrize("place", ["nested", "../beside"])
def test_a_hooks_variables_do_not_hold_for_another_repository(shop, monkeypatch, place):
    other = Repository(shop.root / place)
    other.commit(SHOP)
    other.commit({"more": ""})
    other.write(BEGUN)
    other.git("add", "--all")
    monkeypatch.setenv("GIT_DIR", str(shop.root / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(shop.root / ".git/index"))
    assert check("--staged", place) == 1


def test_filtered_files_are_read_as_they_are_checked_out(repository):
    repository.git("config", "filter.packed.clean", "gzip -n")
    repository.git("config", "filter.packed.smudge", "gzip -d")
    repository.commit(SHOP | {".gitattributes": "*.py filter=packed"})
    repository.write(BEGUN)
    assert check() == 1
    repository.git("add", "--all")
    repository.write(FINISHED)
    assert (check(), check("--staged")) == (0, 1)


def test_staged_leaves_the_work_tree_out(shop):
    shop.write(BEGUN | {"src/untracked.py": CALLER})
    assert check("--staged") == 0
    shop.git("add", "src/pricing.py")
    (shop.root / "src/app.py").unlink()
    shop.git("apply", "--cached", stdin=piped("next", "--staged").stdout_bytes)
    assert shop.git("show", ":src/app.py").stdout.decode() == FINISHED["src/app.py"]
    assert (check("--staged"), check()) == (0, 1)


@pytest.mark.parametrize("others", [["--apply"], ["-i"], ["--since", "./src"]])
def test_what_staged_cannot_go_with(shop, others):
    result = piped("next", "--staged", *others)
    assert (result.exit_code, "--staged" in result.stderr) == (2, True)


def test_three_dots_mean_the_merge_base(shop):
    shop.git("branch", "topic")
    shop.commit(BEGUN | FINISHED)
    shop.git("switch", "topic")
    shop.commit(BEGUN)
    assert check("--since", "main...") == check("--since", "main...topic") == 1
    assert "'nope'" in piped("next", "--since", "nope...").stderr
    shop.git("switch", "--orphan", "apart")
    shop.commit({"a": "a"})
    assert "no merge base" in piped("next", "--since", "main...").stderr


@pytest.mark.parametrize("flags", [[], ["--staged"]])
def test_a_sparse_checkout_is_owned_up_to(shop, flags):
    shop.commit({"far/a.py": CALLER, "far/b.py": CALLER})
    shop.git("sparse-checkout", "set", "--sparse-index", "src")
    shop.write(BEGUN)
    shop.git("add", "--all")
    result = piped("next", "--json", *flags)
    assert "Did not look at 2 files outside the sparse checkout." in result.stderr
    assert {edit["path"] for edit in json.loads(result.stdout)["edits"]} == {"src/app.py"}


def test_a_deletion_alone_is_searched_without_error(shop):
    shop.commit({"unused.py": "x = 1\n"})
    shop.git("rm", "unused.py")
    assert check() == 0


def test_programs_that_are_not_needed_are_not_run(shop, tmp_path):
    shop.commit({".gitattributes": "*.py diff=own"})
    shop.write(BEGUN)
    shop.git("add", "--all")
    shop.write(SHOP | BEGUN)  # The same text with a new time makes git refresh its index.
    program = script(shop.root / ".git/hooks/post-index-change", f"touch '{tmp_path}/ran'")
    for name in ("core.fsmonitor", "diff.external", "diff.own.textconv", "diff.own.command"):
        shop.git("config", name, program)
    assert check() == check("--staged") == 1
    assert not (tmp_path / "ran").exists()
    shop.git("status")
    assert (tmp_path / "ran").exists()


def test_a_bare_repository_that_a_clone_carries_is_refused(shop, tmp_path):
    shutil.copytree(shop.root / ".git", shop.root / "carried")
    write(shop.root / "carried", SHOP | BEGUN | {".gitattributes": "*.py filter=own"})
    shop.git("config", "--file=carried/config", "core.worktree", ".")
    shop.git("config", "--file=carried/config", "filter.own.clean", f"touch '{tmp_path}/ran'; cat")
    assert check("carried/src") == 2
    assert not (tmp_path / "ran").exists()
