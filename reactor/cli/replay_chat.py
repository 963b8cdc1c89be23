"""`reactor replay LOG`: a table of what each window does to a chat log."""

from collections.abc import Sequence
from pathlib import Path

import click

from reactor.chat.window import Window, parse_quiet
from reactor.cli.output import Failure, counted, say
from reactor.replay.chat_log import read_chat_log
from reactor.replay.chat_windows import FOLLOW_UP_SECONDS, LONGEST_WINDOW, Traffic

_MANY_MESSAGES = 50_000
_HEADING = ("Window", "Batches", "Split", "Mean wait", "Longest wait")
_LEGEND = f"""\
Split: follow-ups that missed the batch before them, so that a bot would answer twice.
Wait: from a sender's last message to its batch.
Follow-up: the same sender again within {FOLLOW_UP_SECONDS} s, with no reply between."""


def compare_windows(file: Path, names: Sequence[str]) -> None:
    try:
        windows = dict(map(_labelled, names))
        traffic = Traffic(read_chat_log(file))
    except OSError as error:
        raise Failure(f"cannot read {file}: {error.strerror}") from None
    except ValueError as error:
        raise Failure(str(error)) from None
    if len(traffic.arrivals) > _MANY_MESSAGES:
        say(f"Replaying {len(traffic.arrivals):,} messages...")
    rows = [_HEADING, *((label, *_figures(traffic, window)) for label, window in windows.items())]
    click.echo("\n\n".join([_summary(traffic), _table(rows), _LEGEND]))


def _labelled(name: str) -> tuple[str, Window]:
    quiet = parse_quiet(name)
    if quiet == "adaptive":
        return quiet, Window(quiet)
    if quiet > LONGEST_WINDOW:
        raise ValueError(f"a window is at most {LONGEST_WINDOW:,} seconds, not {name}")
    return f"{quiet:g} s", Window(quiet)


def _summary(traffic: Traffic) -> str:
    messages, sessions = len(traffic.arrivals), len(traffic.sessions)
    summary = (
        f"{counted(messages, 'message')} in {counted(sessions, 'session')}, "
        f"with {counted(len(traffic.follow_ups), 'follow-up')}."
    )
    left_out = {"outgoing message": traffic.replies, "repeated id": traffic.repeats}
    reasons = ", ".join(counted(number, noun) for noun, number in left_out.items() if number)
    return f"{summary} Left out: {reasons}." if reasons else summary


def _figures(traffic: Traffic, window: Window) -> tuple[str, ...]:
    outcome = traffic.under(window)
    share = outcome.splits / max(len(traffic.follow_ups), 1)
    return (
        f"{outcome.batches:,}",
        f"{outcome.splits:,} ({share:.1%})",
        f"{outcome.mean_wait:.1f} s",
        f"{outcome.longest_wait:.1f} s",
    )


def _table(rows: Sequence[Sequence[str]]) -> str:
    first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "   ".join([label.ljust(first), *map(str.rjust, figures, others)])
        for label, *figures in rows
    )
