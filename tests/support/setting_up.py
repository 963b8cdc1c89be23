"""Runs `reactor setup` and `reactor doctor` against stand-ins for the editors' commands."""

from support.command import piped


def install_program(home, name, text):
    path = home / "bin" / name
    path.write_text(text, encoding="utf-8")
    path.chmod(0o755)


def setup(*arguments):
    result = piped("setup", *arguments)
    assert result.exit_code == 0, result.output
    return result.stdout


def refusal(*arguments):
    result = piped("setup", *arguments)
    assert result.exit_code == 2, result.output
    return result.stderr


def diagnosis():
    """Returns doctor's exit code, and what it says of the editors."""
    result = piped("doctor")
    return result.exit_code, " ".join(result.stdout.partition("\nEditors\n")[2].split())


def files_in(folder):
    return {it: it.read_bytes() for it in folder.rglob("*") if it.is_file()}
