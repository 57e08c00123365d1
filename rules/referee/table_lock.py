"""Keeps two referees from ruling one table, by the order in which the broker relays their statuses."""

import asyncio
from collections.abc import Callable

from rules.wire.message import Status


class TableLock:
    """On each connection a referee says that it is online. One that already rules answers, and it yields."""

    def __init__(
        self,
        boot: str,
        say: Callable[[Status], None],
        on_decision: Callable[[bool], None],
        challenge_s: float,
    ) -> None:
        self.ruling = False
        self.lost = False
        self.decided = asyncio.Event()
        self._claim = Status(online=True, boot=boot)
        self._rule = Status(online=True, boot=boot, ruling=True)
        self._say, self._on_decision = say, on_decision
        self._claiming = self._contested = False
        self._challenge_s = challenge_s
        self._challenge: asyncio.TimerHandle | None = None  # Runs from the echo of a contested claim.

    def claim(self) -> None:
        self.close()
        self._claiming, self._contested = not self.lost, False

    def hear(self, status: Status) -> None:
        rival = status.online and status.boot != self._claim.boot
        if self.ruling:
            if rival and status.ruling and status.boot < self._claim.boot:
                self._yield()
            elif status not in (self._rule, self._claim):
                self._say(self._rule)
        elif self._challenge:
            if rival:
                self._yield()
        elif self._claiming and status == self._claim:
            if self._contested:
                self._challenge = asyncio.get_running_loop().call_later(self._challenge_s, self._take)
            else:
                self._take()
        elif rival:
            self._contested = True  # Perhaps only a dead referee's retained word.

    def close(self) -> None:
        self.ruling = self._claiming = False
        if self._challenge:
            self._challenge.cancel()
        self._challenge = None

    def _take(self) -> None:
        self.close()
        self.ruling = True
        self._say(self._rule)
        self._on_decision(True)
        self.decided.set()

    def _yield(self) -> None:
        self.close()
        self.lost = True
        self._on_decision(False)
        self.decided.set()
