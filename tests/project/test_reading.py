import os

import pytest
from support.repository import Repository, write

from reactor.project import NoCommitsError, ProjectError, read_project

POEM = "".join(f"line {number}\n" for number in range(20))


def earlier_texts(project):
    return {file.path: file.earlier for file in project.files}


def reasons(project):
    return {file.path: file.reason for file in project.skipped}


def test_staged_unstaged_and_untracked_files_are_read_from_a_subfolder(repository):
    repository.commit({"staged": "a", "sub/unstaged": "b", "same": "c", "gone": "d"})
    repository.write({"staged": "A", "added": "new"})
    repository.git("add", "--all")
    repository.write({"sub/unstaged": "B", "untracked": "e", ".git/info/exclude": "ignored"})
    repository.write({"ignored": "f", "env/pyvenv.cfg": "", "env/lib/x.py": ""})
    (repository.root / "gone").unlink()

    project = read_project(repository.root / "sub")

    assert project.root == repository.root
    assert earlier_texts(project) == {
        "staged": "a",
        "sub/unstaged": "b",
        "same": None,
        "added": None,
        "untracked": None,
    }
    assert project.skipped == ()


def test_a_renamed_file_keeps_its_earlier_text(repository):
    repository.commit({"old name": POEM, "z": "z"})
    repository.git("mv", "old name", 'né "w"')
    repository.write({'né "w"': POEM + "more\n", "z": "Z"})
    assert earlier_texts(read_project(repository.root)) == {'né "w"': POEM, "z": "z"}


@pytest.mark.parametrize("revision", ["HEAD~1", "-odd", "docs"])
def test_since_a_revision(repository, revision):
    repository.commit({"docs/a": "one"})
    repository.git("update-ref", "refs/tags/-odd", "HEAD")
    repository.git("branch", "docs")
    repository.commit({"docs/a": "two"})
    assert earlier_texts(read_project(repository.root, revision)) == {"docs/a": "one"}


@pytest.mark.parametrize("revision", ["nope", "--all", "--output=x", "^HEAD", "", "f" * 40])
def test_an_unknown_revision_is_named(repository, revision):
    repository.commit({"a": "a"})
    with pytest.raises(ProjectError) as raised:
        read_project(repository.root, revision)
    assert str(raised.value) == f"unknown revision or folder: '{revision}'"


@pytest.mark.parametrize("autocrlf", ["true", "false"])
def test_line_ends_and_a_bom_are_not_edits(repository, autocrlf):
    repository.commit({"converted": "a\nb\n", "edited": "a\nb\n", "marked": "a\n"})
    repository.git("config", "core.autocrlf", autocrlf)
    repository.write({"converted": "a\r\nb\r\n", "edited": "a\r\nB\r\n", "marked": "\ufeffa\n"})

    project = read_project(repository.root)

    assert earlier_texts(project) == {"converted": None, "edited": "a\r\nb\r\n", "marked": None}
    assert [file.text for file in project.files if file.bom] == ["a\n"]


def test_mixed_line_ends_stay_mixed(repository):
    repository.commit({"a": "a\r\nb\nc\n"})
    repository.write({"a": "a\r\nb\nC\n"})
    assert earlier_texts(read_project(repository.root)) == {"a": "a\r\nb\nc\n"}


def test_what_is_not_text_is_skipped_with_its_reason(repository):
    Repository(repository.root / "module").commit({"inner": "x"})
    (repository.root / "link").symlink_to("a")
    repository.commit({"a": "a", "pipe": "", "moved/b": "b"})
    (repository.root / "pipe").unlink()
    os.mkfifo(repository.root / "pipe")
    (repository.root / "moved").rename(repository.root.parent / "outside")
    (repository.root / "moved").symlink_to("../outside")
    repository.write(
        {
            "a": "A",
            "binary": b"\x89PNG\0",
            "latin": "é".encode("latin-1"),
            "wide": "a".encode("utf-16"),
            "huge": "x" * 1_000_001,
            "markers": "<<<<<<< ours\r\na\r\n=======\r\nb\r\n>>>>>>> theirs\r\n",
        }
    )

    assert reasons(read_project(repository.root)) == {
        "binary": "binary",
        "latin": "not UTF-8",
        "wide": "not UTF-8",
        "huge": "over 1 MB",
        "markers": "conflicted",
        "link": "link",
        "moved": "link",
        "moved/b": "link",
        "module": "submodule",
        "pipe": "not a regular file",
    }


def test_an_unmerged_file_is_skipped_even_without_markers(repository):
    repository.commit({"a": "base"})
    repository.git("switch", "--create", "other")
    repository.commit({"a": "theirs"})
    repository.git("switch", "main")
    repository.commit({"a": "ours"})
    repository.git("merge", "other", check=False)
    repository.write({"a": "half resolved"})
    assert reasons(read_project(repository.root)) == {"a": "conflicted"}


def test_without_edits_only_the_touched_files_are_named(repository):
    repository.commit({"same": b"\0", "touched": b"\0"})
    repository.write({"touched": b"\0\0"})
    project = read_project(repository.root)
    assert (project.edited, reasons(project)) == ([], {"touched": "binary"})


def test_a_folder_is_compared_with_its_copy_without_git(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    write(tmp_path, {"sub/a": "A\r\n", "b": "b", "new": "n", "node_modules/x/y.js": ""})
    write(tmp_path / "backup", {"sub/a": "a\n", "b": "b", "gone": "g"})
    (tmp_path / "loop").symlink_to(".")

    project = read_project(tmp_path, str(tmp_path / "backup"))

    assert earlier_texts(project) == {"sub/a": "a\r\n", "b": None, "new": None}
    assert reasons(project) == {"loop": "link"}
    with pytest.raises(ProjectError, match="cannot run git"):
        read_project(tmp_path)


def test_places_with_nothing_to_compare(repository):
    with pytest.raises(NoCommitsError, match="no commits"):
        read_project(repository.root)
    with pytest.raises(ProjectError, match="not in a git repository"):
        read_project(repository.root.parent)
    with pytest.raises(ProjectError, match="no such file or folder"):
        read_project(repository.root / "missing")


def test_moves_and_deletions_are_told_apart(repository):
    twins = {"a/x": "same\n", "a/y": "same\n", "logo": b"\0logo", "empty": ""}
    repository.commit(twins | {"poem": POEM, "gone": "g", "image": b"\0", "kept": "k"})
    repository.git("mv", "poem", "verse")
    repository.git("rm", "--cached", "kept")
    (repository.root / "a").rename(repository.root / "b")
    (repository.root / "logo").rename(repository.root / "icon")
    for path in ("gone", "image", "empty"):
        (repository.root / path).unlink()
    repository.write({"blank": "", "b/y": "same\r\n"})

    project = read_project(repository.root)

    assert project.moved == {"verse": "poem", "b/x": "a/x", "b/y": "a/y", "icon": "logo"}
    assert project.deleted == {"gone": "g", "empty": ""}
    staged = read_project(repository.root, staged=True)
    assert (staged.moved, staged.deleted) == ({"verse": "poem"}, {"kept": "k"})


@pytest.mark.parametrize("command", [["mv", "a", "c"], ["rm", "a"]])
def test_a_move_or_a_deletion_alone_is_a_change(repository, command):
    repository.commit({"a": "a", "b": "b"})
    assert not read_project(repository.root).has_changes
    repository.git(*command)
    project = read_project(repository.root)
    assert (project.has_changes, project.edited) == (True, [])
    assert "b" in earlier_texts(project)


def test_a_folder_has_moves_and_deletions_too(tmp_path):
    write(tmp_path, {"old/a": "a", "old/b": "b", "new/c": "a"})
    project = read_project(tmp_path / "new", str(tmp_path / "old"))
    assert (project.moved, project.deleted) == ({"c": "a"}, {"b": "b"})


def test_staged_text_is_read_though_git_was_told_to_overlook_the_file(repository):
    repository.commit({"a": "a", "b": "b"})
    repository.git("update-index", "--assume-unchanged", "b")
    repository.write({"a": "A", "b": "mine"})
    repository.git("add", "a")
    project = read_project(repository.root, staged=True)
    assert {file.path: file.text for file in project.files} == {"a": "A", "b": "b"}
