"""Real git repositories for tests, cut off from the user's own git settings."""

import os
import subprocess

import pytest


def write(root, files):
    for path, content in files.items():
        target = root / path
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content.encode() if isinstance(content, str) else content)


class Repository:
    def __init__(self, root):
        self.root = root
        root.mkdir()
        self.git("init", "--initial-branch=main")
        self.git("config", "user.name", "Test")
        self.git("config", "user.email", "test@example.com")

    def git(self, *arguments, stdin=b"", cwd=".", check=True):
        done = subprocess.run(
            ["git", *arguments], cwd=self.root / cwd, input=stdin, capture_output=True
        )
        assert not (check and done.returncode), done.stderr
        return done

    def write(self, files):
        write(self.root, files)

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def commit(self, files):
        self.write(files)
        self.git("add", "--all")
        self.git("commit", "--message=Change")


@pytest.fixture
def repository(tmp_path, monkeypatch):
    """An empty repository, which is also the current folder."""
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    repository = Repository(tmp_path.resolve() / "repository")
    monkeypatch.chdir(repository.root)
    return repository
