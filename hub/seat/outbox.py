"""Holds events until the referee has journalled them."""

import math

from rules.wire.seats import Reveal, Slam

RESEND_S = 0.2


class Outbox:
    """Says which slams and reveals are due to be sent again."""

    def __init__(self) -> None:
        self._held: dict[int, tuple[Slam | Reveal, float]] = {}

    @property
    def deadline(self) -> float:
        return min((due for _, due in self._held.values()), default=math.inf)

    def post(self, event: Slam | Reveal, now: float) -> None:
        self._held[event.seq] = (event, now)

    def acknowledge(self, seq: int) -> None:
        self._held.pop(seq, None)

    def keep_only(self, seat: str, ask: str | None) -> None:
        """The referee has no use for a seat's other asks, so few events are ever held."""
        self._held = {
            seq: (event, due)
            for seq, (event, due) in self._held.items()
            if event.seat != seat or event.ask == ask
        }

    def take_due(self, now: float) -> list[Slam | Reveal]:
        events = [event for event, due in self._held.values() if due <= now]
        self._held.update({event.seq: (event, now + RESEND_S) for event in events})
        return events
