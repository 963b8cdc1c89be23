import subprocess
import sys
from importlib.metadata import version

from support.command import piped


def test_version():
    assert piped("--version").stdout == f"reactor {version('reactor-nes')}\n"


def test_an_unknown_subcommand_is_an_error():
    result = piped("output")
    assert result.exit_code == 2
    assert "No such command" in result.stderr


def test_listing_the_subcommands_loads_none_of_their_machinery():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "reactor", "--help"],
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "lsp" in done.stdout and "click" in imported
    assert not imported & {"rich", "reactivex", "anyio", "tree_sitter"}


def test_the_help_covers_edits_and_chat_and_cuts_nothing_off():
    about, _, commands = piped("--help").stdout.partition("Commands:")
    assert "edits" in about and "chat" in about
    assert "serve" in commands and "..." not in commands
