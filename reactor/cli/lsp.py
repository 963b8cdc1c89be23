"""`reactor lsp`: the door for editors."""

import sys

import click


@click.command("lsp")
@click.option("--stdio", is_flag=True, help="Accepted because editors pass it; always on.")
def command(stdio: bool) -> None:
    """Serve suggestions to an editor, on standard input and output."""
    from reactor.lsp import serve_stdio

    sys.exit(serve_stdio())
