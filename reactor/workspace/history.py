"""Settles a document's keystrokes into the edits that were meant.

It goes by position and content, never by time, so typed, pasted and replayed edits agree.
"""

from msgspec import Struct
from msgspec.structs import replace

from reactor.text import Edit, Text, compose
from reactor.workspace.events import Accepted, Change
from reactor.workspace.meant_edit import MeantEdit
from reactor.workspace.origin import by_tokens, is_from_tool


class _Typing(Struct, frozen=True):
    """The edit in progress."""

    base: Text
    meant: MeantEdit
    last_change: Change
    undoes: MeantEdit | None


class History(Struct, frozen=True):
    """One document's recent edits, up to and including the one in progress."""

    text: Text
    _size: int
    _settled: tuple[MeantEdit, ...] = ()
    _typing: _Typing | None = None
    revisions: tuple[MeantEdit, ...] = ()
    """The edits that the last event added, revised or made void."""

    @property
    def edits(self) -> tuple[MeantEdit, ...]:
        """Oldest first."""
        return tuple(meant for meant in self._log if meant.status != "void")[-self._size :]

    @property
    def last_edit(self) -> MeantEdit | None:
        return next(reversed(self.edits), None)

    @property
    def text_before(self) -> Text:
        """The text before the oldest of the recent edits."""
        first = next((meant.id for meant in self.edits), None)
        undone = (m.inverse for m in reversed(self._log) if first is not None and m.id >= first)
        return self.text.apply(compose(undone))

    def edits_after(self, meant: MeantEdit) -> list[Edit] | None:
        """All that was done since an edit, in order; None if the edit is no longer kept."""
        log = self._log
        index = next((n for n, kept in enumerate(log) if kept.id == meant.id), None)
        return None if index is None else [later.edit for later in log[index + 1 :]]

    def settle(self, event: Change | Accepted) -> "History":
        if isinstance(event, Accepted):
            return self._accepted()
        if is_from_tool(event):
            edit = by_tokens(event.edit, event.before.value)
            foreign = replace(MeantEdit.of(event.serial, event.before, edit, event), status="void")
            return History(event.after, self._size, self._bounded((*self._log, foreign)))
        typing = self._typing
        if typing and _continues(typing, event):
            edit = typing.meant.edit.then(event.edit)
            meant = MeantEdit.of(typing.meant.id, typing.base, edit, event)
            return self._typed(self._settled, typing.base, meant, event, typing.undoes)
        meant = MeantEdit.of(event.serial, event.before, event.edit, event)
        return self._typed(self._bounded(self._log), event.before, meant, event, None)

    @property
    def _log(self) -> tuple[MeantEdit, ...]:
        """Void edits too, so that each edit applies to the result of the one before."""
        typing = self._typing
        if not typing or typing.meant.before == typing.meant.after:
            return self._settled
        if undone := typing.undoes:
            voided = replace(undone, status="void")
            return (*(voided if m is undone else m for m in self._settled), typing.meant)
        return (*self._settled, typing.meant)

    def _bounded(self, log: tuple[MeantEdit, ...]) -> tuple[MeantEdit, ...]:
        return log[-2 * self._size :]

    def _typed(
        self,
        settled: tuple[MeantEdit, ...],
        base: Text,
        meant: MeantEdit,
        change: Change,
        undid: MeantEdit | None,
    ) -> "History":
        # An undo is provisional: backspacing to the old name may be the way to a third one.
        revisions = [undid] if undid else []
        if undoes := _undone_by(meant, settled, base, change.after):
            meant = replace(meant, status="void")
            revisions.append(replace(undoes, status="void"))
        typing = _Typing(base, meant, change, undoes)
        return History(change.after, self._size, settled, typing, (*revisions, meant))

    def _accepted(self) -> "History":
        typing = self._typing
        if (
            not typing
            or typing.meant.status == "void"
            or typing.meant.id != typing.last_change.serial
        ):
            return replace(self, revisions=())
        accepted = replace(typing.meant, status="accepted")
        return History(self.text, self._size, (*self._settled, accepted), None, (accepted,))


def _continues(typing: _Typing, change: Change) -> bool:
    """A key goes on with an edit if it touches its end, or is on the line of the last key."""
    if change.serial != typing.last_change.serial + 1:
        return False
    text = change.before
    edited = [(start, end) for _, start, end in typing.meant.edit.placed()]
    reach = [(end, end) for _, end in edited]
    for _, start, end in typing.last_change.edit.placed():
        line_start, next_line = text.line_span(end)
        line_end = line_start + len(text.value[line_start:next_line].rstrip("\r\n"))
        took_whole_lines = end == line_start and (start < end or _removed_line(typing.last_change))
        reach.append((start, end) if took_whole_lines else (min(start, line_start), line_end))
    keys = change.edit.replacements
    return any(
        key.start <= end and start <= key.end for key in (keys[0], keys[-1]) for start, end in reach
    )


def _removed_line(change: Change) -> bool:
    return change.before.value.endswith(("\n", "\r"), change.edit.start, change.edit.end)


def _undone_by(
    meant: MeantEdit, settled: tuple[MeantEdit, ...], base: Text, now: Text
) -> MeantEdit | None:
    shrinkage = len(base) - len(now)
    for index in reversed(range(len(settled))):
        earlier = settled[index]
        if len(earlier.after) - len(earlier.before) == shrinkage and earlier.status != "void":
            start = earlier.edit.start
            for later in settled[index + 1 :]:
                start = later.edit.map_offset(start)
            if meant.offset <= start <= meant.offset + len(meant.before):
                inverse = earlier.inverse.shifted(start - earlier.edit.start)
                if inverse.end <= len(base) and inverse.apply(base.value) == now.value:
                    return earlier
    return None
