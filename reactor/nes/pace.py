"""How long an answer has to wait."""

from reactivex.abc import SchedulerBase

from reactor.nes.journal import Activity, Journal
from reactor.streams import Delayer, DelaySettings
from reactor.workspace import Workspace


class Pace:
    """Waiting counts from the last change, so that an editor's own debounce is not added."""

    def __init__(
        self,
        scheduler: SchedulerBase,
        settings: DelaySettings,
        workspace: Workspace,
        journal: Journal,
    ) -> None:
        self.changed_at: float | None = None
        self._delayer, self._journal = Delayer(scheduler, settings), journal
        self._is_hurried = False
        journal.subscribe(self._learn)

    def restart(self) -> None:
        self.changed_at, self._is_hurried = self._journal.now(), False

    def hurry(self) -> None:
        """An explicit ask and the follow-up to an accept do not wait."""
        self._is_hurried = True

    def time_to_wait(self) -> float:
        if self._is_hurried or self.changed_at is None:
            return 0.0
        return max(0.0, self.changed_at + self._delayer() - self._journal.now())

    def _learn(self, activity: Activity) -> None:
        if activity.kind == "accepted":
            self._delayer.accept()
        elif activity.kind == "rejected":
            self._delayer.reject()
