"""Prometheus's text format. No name or label comes from a request."""

from collections import Counter
from collections.abc import Iterator

from reactor.chat import Inbox, StoreUnavailableError

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"


def refusal_lines(refusals: Counter[int]) -> Iterator[str]:
    name = "reactor_http_refusals_total"
    yield from _heading(name, "Requests that were answered with an error.")
    for status, count in sorted(refusals.items()):
        yield f'{name}{{status="{status}"}} {count}'


async def chat_lines(inbox: Inbox, skipped: int) -> list[str]:
    done = inbox.statistics()
    rows = [
        ("messages_total", done.stored, "Messages, edits and deletions that were stored."),
        ("duplicates_total", done.duplicates, "Messages that had been seen before."),
        ("skipped_total", skipped, "Items of webhooks that could not be read."),
        ("batches_total", done.delivered, "Batches that the receiver accepted."),
        ("failures_total", done.failed, "Attempts to forward a batch that failed."),
        ("leases_lost_total", done.leases_lost, "Attempts that ended without their lease."),
    ]
    try:
        backlog = await inbox.backlog()
    except StoreUnavailableError:
        is_up = False
    else:
        is_up = True
        rows.append(("active_sessions", backlog.sessions, "Active sessions in the whole store."))
        rows.append(("parked_batches", backlog.parked, "Parked batches in the whole store."))
    rows.append(("store_up", int(is_up), "Whether the store answers."))
    return [
        line
        for name, value, meaning in rows
        for line in (*_heading(f"reactor_chat_{name}", meaning), f"reactor_chat_{name} {value}")
    ]


def _heading(name: str, meaning: str) -> tuple[str, str]:
    kind = "counter" if name.endswith("_total") else "gauge"
    return f"# HELP {name} {meaning}", f"# TYPE {name} {kind}"
