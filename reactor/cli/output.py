"""Plain words for the terminal, shared by the subcommands."""

import re

import click

# Controls other than tab, line separators, direction overrides, and undecodable bytes of a name.
_HARMFUL = re.compile(
    r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]",
)


class Failure(click.ClickException):
    """Ends the command with one line on standard error."""

    exit_code = 2

    def format_message(self) -> str:
        return harmless(self.message)


def harmless(text: str) -> str:
    """Spell out the characters that a terminal would obey instead of showing."""
    return _HARMFUL.sub(lambda found: ascii(found[0])[1:-1], text)


def say(line: str) -> None:
    """Tell the person, on standard error, so that standard output stays fit for a pipe."""
    click.echo(harmless(line), err=True)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
