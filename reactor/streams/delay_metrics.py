"""What a delayer has done so far."""

from msgspec import Struct


class DelayMetrics(Struct, frozen=True, kw_only=True):
    """Times are seconds. A figure about nothing is 0.

    Attributes:
        delays: How many delays were given out; `mean`, `least` and `greatest` are of those.
        acceptance_rate: Accepts as a share of accepts and rejects.
        rises: How many actions made the delay longer; `falls` made it shorter.
        accept_run: The accepts since the last reject; `reject_run` is the reverse.
    """

    delays: int = 0
    mean: float = 0.0
    least: float = 0.0
    greatest: float = 0.0
    accepts: int = 0
    rejects: int = 0
    acceptance_rate: float = 0.0
    rises: int = 0
    falls: int = 0
    accept_run: int = 0
    reject_run: int = 0


class Tally:
    def __init__(self) -> None:
        self._delays = self._accepts = self._rejects = 0
        self._rises = self._falls = self._accept_run = self._reject_run = 0
        self._total = self._least = self._greatest = 0.0

    def count_delay(self, seconds: float) -> None:
        if seconds < self._least or not self._delays:
            self._least = seconds
        if seconds > self._greatest:
            self._greatest = seconds
        self._delays += 1
        self._total += seconds

    def count_action(self, accepted: bool, change: float) -> None:
        self._accepts += accepted
        self._rejects += not accepted
        self._accept_run = self._accept_run + 1 if accepted else 0
        self._reject_run = 0 if accepted else self._reject_run + 1
        self._rises += change > 0
        self._falls += change < 0

    def metrics(self) -> DelayMetrics:
        return DelayMetrics(
            delays=self._delays,
            mean=self._total / max(self._delays, 1),
            least=self._least,
            greatest=self._greatest,
            accepts=self._accepts,
            rejects=self._rejects,
            acceptance_rate=self._accepts / max(self._accepts + self._rejects, 1),
            rises=self._rises,
            falls=self._falls,
            accept_run=self._accept_run,
            reject_run=self._reject_run,
        )
