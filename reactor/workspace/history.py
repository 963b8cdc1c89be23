"""Settles a document's keystrokes into the edits that were meant.

It goes by position and content, never by time, so typed, pasted and replayed edits agree.
"""

from functools import cached_property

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


class _Log(Struct, frozen=True):
    """Void edits too, so that each edit applies to the result of the one before."""

    edits: tuple[MeantEdit, ...] = ()
    starts: tuple[int, ...] = ()
    """Where each edit begins in the result of the last."""

    def then(self, meant: MeantEdit) -> "_Log":
        edit = meant.edit
        return _Log((*self.edits, meant), (*map(edit.map_offset, self.starts), edit.start))

    def voiding(self, undone: MeantEdit) -> "_Log":
        voided = replace(undone, status="void")
        return _Log(tuple(voided if it is undone else it for it in self.edits), self.starts)

    def last(self, count: int) -> "_Log":
        return _Log(self.edits[-count:], self.starts[-count:])

    def undone_by(self, meant: MeantEdit, base: Text, now: Text) -> MeantEdit | None:
        first, last = meant.offset, meant.offset + len(meant.before)
        nearby = [index for index, start in enumerate(self.starts) if first <= start <= last]
        shrinkage = len(base) - len(now)
        for index in reversed(nearby):
            earlier = self.edits[index]
            if len(earlier.after) - len(earlier.before) == shrinkage and earlier.status != "void":
                inverse = earlier.inverse.shifted(self.starts[index] - earlier.edit.start)
                if inverse.end <= len(base) and inverse.apply(base.value) == now.value:
                    return earlier
        return None


class History(Struct, frozen=True, dict=True):
    """One document's recent edits, up to and including the one in progress."""

    text: Text
    _size: int
    _settled: _Log = _Log()
    _typing: _Typing | None = None
    revisions: tuple[MeantEdit, ...] = ()
    """The edits that the last event added, revised or made void."""

    @property
    def edits(self) -> tuple[MeantEdit, ...]:
        """Oldest first."""
        return tuple(meant for meant in self._log.edits if meant.status != "void")[-self._size :]

    @property
    def last_edit(self) -> MeantEdit | None:
        return next(reversed(self.edits), None)

    @property
    def text_before(self) -> Text:
        """The text before the oldest of the recent edits."""
        first = next((meant.id for meant in self.edits), None)
        log = self._log.edits
        undone = (m.inverse for m in reversed(log) if first is not None and m.id >= first)
        return self.text.apply(compose(undone))

    def edits_after(self, meant: MeantEdit) -> list[Edit] | None:
        """All that was done since an edit, in order; None if the edit is no longer kept."""
        log = self._log.edits
        index = next((n for n in reversed(range(len(log))) if log[n].id == meant.id), None)
        return None if index is None else [later.edit for later in log[index + 1 :]]

    def settle(self, event: Change | Accepted) -> "History":
        if isinstance(event, Accepted):
            return self._accepted()
        if is_from_tool(event):
            edit = by_tokens(event.edit, event.before.value)
            foreign = replace(MeantEdit.of(event.serial, event.before, edit, event), status="void")
            return History(event.after, self._size, self._bounded(self._log.then(foreign)))
        typing = self._typing
        if typing and _continues(typing, event):
            edit = typing.meant.edit.then(event.edit)
            meant = MeantEdit.of(typing.meant.id, typing.base, edit, event)
            return self._typed(self._settled, typing.base, meant, event, typing.undoes)
        meant = MeantEdit.of(event.serial, event.before, event.edit, event)
        return self._typed(self._bounded(self._log), event.before, meant, event, None)

    @cached_property
    def _log(self) -> _Log:
        typing = self._typing
        if not typing or typing.meant.before == typing.meant.after:
            return self._settled
        settled = self._settled.voiding(typing.undoes) if typing.undoes else self._settled
        return settled.then(typing.meant)

    def _bounded(self, log: _Log) -> _Log:
        return log.last(2 * self._size)

    def _typed(
        self,
        settled: _Log,
        base: Text,
        meant: MeantEdit,
        change: Change,
        undid: MeantEdit | None,
    ) -> "History":
        # An undo is provisional: backspacing to the old name may be the way to a third one.
        revisions = [undid] if undid else []
        if undoes := settled.undone_by(meant, base, change.after):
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
        return History(self.text, self._size, self._settled.then(accepted), None, (accepted,))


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
