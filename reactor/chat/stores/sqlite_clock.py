"""The time that the workers of an SQLite file go by."""

from sqlite3 import Connection

_TOLERANCE = 1000


class Clock:
    """Tells the wall time plus a stored offset, which grows when the wall clock is set back.

    So the store's time never goes back, and no deadline has to be moved. Times are milliseconds.
    """

    def __init__(self, db: Connection) -> None:
        self._db = db
        self.offset = self._stored = self._now = 0

    def read(self, wall: int, delay: int) -> int | None:
        """Returns the store's time, inside a transaction, or None if `wall` must be read again.

        `wall` was read `delay` ago, so other workers may have stored a time that much later.
        """
        query = "SELECT offset, latest FROM clock"
        known = self.offset
        self.offset, self._stored = self._db.execute(query).fetchone()
        if self.offset != known:  # `wall` may be from before the clock was set back.
            return None
        behind = max(self._stored, self._now) - (wall + self.offset)
        if behind > delay + _TOLERANCE:
            self.offset += behind
            self._db.execute("UPDATE clock SET offset = ?", (self.offset,))
        self._now = int(wall + self.offset)
        return self._now

    def save(self) -> None:
        """Stores the time last read, so that a clock set back between two runs is noticed."""
        if self._now >= self._stored + _TOLERANCE:
            self._db.execute("UPDATE clock SET latest = ?", (self._now,))
