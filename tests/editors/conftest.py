import sys

import pytest


@pytest.fixture
def home(tmp_path, monkeypatch):
    """This is an empty home folder, whose `bin` is the whole PATH."""
    home = tmp_path / "home"
    (home / "bin").mkdir(parents=True)
    (home / "work").mkdir()
    monkeypatch.chdir(home / "work")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("PATH", str(home / "bin"))
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "NVIM_APPNAME"):
        monkeypatch.delenv(name, raising=False)
    return home


@pytest.fixture
def reactor(home, monkeypatch):
    """This is the script that the user ran. Its path needs quoting in every editor's language."""
    script = home / 'Zoë\'s "tools" \\ ]]' / "reactor"
    script.parent.mkdir()
    script.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m reactor "$@"\n')
    script.chmod(0o755)
    monkeypatch.setattr(sys, "argv", [str(script)])
    return script
