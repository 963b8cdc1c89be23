"""A language server's program is found as a shell would find it."""

import os

import pytest
from support.command import piped


@pytest.fixture
def started(tmp_path, user_settings, monkeypatch):
    """Has `reactor doctor` run a command from the project, and returns what it printed."""
    for folder in ("home", "project"):
        (tmp_path / folder).mkdir()
    monkeypatch.chdir(tmp_path / "project")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))

    def start(program, *, path, files):
        for name in files:
            (file := tmp_path / name).parent.mkdir(exist_ok=True)
            file.write_text(f"#!/bin/sh\necho 'ran {name}' >&2\nread line\n")
            file.chmod(0o644 if "plain" in name else 0o755)
        monkeypatch.setenv("PATH", os.pathsep.join(path).replace("@", str(tmp_path)))
        user_settings.write_text(
            f'language_servers = [{{command = ["{program}"], languages = ["c"]}}]'
        )
        return piped("doctor").stdout

    return start


def test_the_first_executable_file_on_the_path_runs(started):
    files = ["plain/lint", "home/lint", "last/lint"]
    assert "ran home/lint'" in started("lint", path=["@/plain", "~", "@/last"], files=files)


@pytest.mark.parametrize("program", ["~/bin/lint", "bin/lint", "./bin/lint"])
def test_a_path_starts_at_home_and_not_in_the_project(started, program):
    files = ["home/bin/lint", "project/bin/lint"]
    assert "ran home/bin/lint'" in started(program, path=["@"], files=files)


@pytest.mark.parametrize("entry", ["", ".", "bin"])
def test_a_relative_entry_of_the_path_is_skipped(started, entry):
    files = ["project/lint", "project/bin/lint", "home/lint"]
    assert "it is not on PATH" in started("lint", path=[entry, "@/none"], files=files)


@pytest.mark.parametrize(
    ("program", "extensions", "found"),
    [
        ("lint", ".JS;.EXE;.CMD", "lint.cmd"),
        ("lint", ".BAT;.CMD", "lint.bat"),
        ("lint.cmd", ".BAT", "lint.cmd"),
        ("../npm/lint", ".CMD", "lint.cmd"),
    ],
)
def test_windows_tries_its_extensions(started, monkeypatch, program, extensions, found):
    monkeypatch.setattr("reactor.providers.diagnostics.programs._IS_WINDOWS", True)
    monkeypatch.setenv("PATHEXT", extensions)
    files = ["project/lint.cmd", "npm/lint", "npm/lint.js", "npm/lint.cmd", "npm/lint.bat"]
    assert f"npm/{found}'" in started(program, path=['"@/npm"'], files=files)
