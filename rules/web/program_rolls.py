"""Looks after the rolls that programs have asked for through the HTTP interface."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from rules.errors import RulesError
from rules.referee.commands import Abandon
from rules.referee.service import Referee
from rules.web.feed import Feed, Watcher
from rules.wire.message import Message
from rules.wire.public import HiddenRolls, RollView

LOOKS_PER_WAIT = 20


class SeatRolls(Message):
    """For one player's phone: the hidden rolls that a program is asking of its seat."""

    channel = "seat-rolls"
    retained = True

    rolls: tuple[RollView, ...]


@dataclass(frozen=True)
class _PhonesAt:
    table: str
    seat: str

    def __call__(self, watcher: Watcher) -> bool:
        session = watcher.connection.state.caller.session("player", self.table)
        return session is not None and session.seat == self.seat


class ProgramRolls:
    """Shows a hidden one to whoever has to throw it, and cancels any that its program has forgotten."""

    def __init__(self, referee: Referee, feed: Feed, forgotten_s: float) -> None:
        self._referee, self._feed, self._forgotten_s = referee, feed, forgotten_s
        self._wanted_at: dict[str, float] = {}
        self._shown: dict[str, tuple[RollView, ...]] = {}
        self.show_to_seats(referee.hidden_rolls)

    def still_wanted(self, roll: str) -> None:
        if roll in self._wanted_at:
            self._wanted_at[roll] = self._referee.now()

    def is_shown(self, picture: str) -> bool:
        """Whether a phone has been sent its id, to confirm the dice in it."""
        rolls = (roll for rolls in self._shown.values() for roll in rolls)
        return any(asking.picture == picture for roll in rolls for asking in roll.asks)

    def show_to_seats(self, hidden: HiddenRolls) -> None:
        """Any other seat is sent nothing, not even an empty list."""
        waiting = _waiting(hidden.rolls)
        for seat in {*self._shown, *(it.players[0].seat for it in waiting if it.players[0].seat)}:
            rolls = tuple(it for it in waiting if it.players[0].seat == seat)
            if rolls != self._shown.get(seat):
                self._shown[seat] = rolls
                self._feed.publish(SeatRolls(rolls=rolls), to=_PhonesAt(self._referee.table, seat))

    async def cancel_the_forgotten(self) -> None:
        referee = self._referee
        while True:
            await asyncio.sleep(self._forgotten_s / LOOKS_PER_WAIT)
            now, waiting = referee.now(), _waiting(referee.rolls.rolls + referee.hidden_rolls.rolls)
            self._wanted_at = {
                it.id: max(self._wanted_at.get(it.id, now), it.changed or -1) for it in waiting
            }
            for roll, wanted_at in list(self._wanted_at.items()):
                if now - wanted_at > self._forgotten_s:
                    with suppress(RulesError):  # It has just gone, or the disk refuses.
                        await referee.command(Abandon(duel=roll))


def _waiting(rolls: Iterable[RollView]) -> list[RollView]:
    return [roll for roll in rolls if roll.outcome is None and roll.setup.get("from_program")]
