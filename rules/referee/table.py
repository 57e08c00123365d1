"""One table's referee as a synchronous machine: each input, with its time, returns what to do about it."""

import math
from collections.abc import Sequence
from random import Random

from pydantic import JsonValue

from rules.errors import RulesError
from rules.games import catalogue
from rules.referee import calls
from rules.referee.bout import Bout
from rules.referee.commands import Abandon, Command, Start
from rules.referee.desk import Desk, Effects, fresh_id
from rules.referee.entries import Entry, Started
from rules.referee.hubs import Duty, Hubs
from rules.referee.record import Record
from rules.referee.settings import RefereeSettings
from rules.referee.view import fingerprint, view
from rules.wire.message import Status
from rules.wire.public import Player, Seats, State
from rules.wire.seats import Ack, Pulse, Reveal, Slam

BOUNDS_EVERY_S = 2.0  # Clock bounds change with every probe, so they alone are no reason to publish.


class Table:
    def __init__(self, name: str, settings: RefereeSettings, dice: Random) -> None:
        self.name = name
        self.boot = fresh_id()
        self.dice_sets: dict[str, JsonValue] = {}
        self._settings = settings
        self._dice = dice
        self._hubs = Hubs(self.boot)
        self._bout: Bout | None = None
        self._effects = Effects()
        self._shown: object = object()
        self._duties: dict[str, Duty] = {}
        self._seats: Seats | None = None
        self._seats_changes, self._seats_due = -1, 0.0

    @property
    def deadline(self) -> float:
        """When `tick` next has work."""
        return min(self._hubs.deadline, self._bout.deadline if self._bout else math.inf)

    @property
    def players(self) -> list[Player]:
        return list(self._bout.record.players.values()) if self._bout else []

    def resume(self, duel: str, entries: Sequence[Entry]) -> None:
        """Takes up a duel from the journal. Covered dice still count; a running race is run again."""
        record = Record(duel, entries)
        if not record.abandoned:
            self._seat(record, events_told=len(record.progress.events))

    def hear(
        self, name: str, message: Status | Pulse | Slam | Reveal, received: float, page: bool = False
    ) -> None:
        """Takes in a hub's message. What follows from it comes with the next `tick`."""
        hub = self._hubs.meet(name, received, self._settings.touch_delay_ms / 1000 if page else 0.0)
        if hub is None:
            return
        if isinstance(message, Pulse):
            self._hubs.pulse(hub, message, received)
        elif not isinstance(message, Status):
            if self._bout:
                self._bout.hear(hub, message, received)
            self._effects.to_hubs.append((name, Ack(boot=message.boot, seq=message.seq)))
        elif message.online:
            self._hubs.greet(hub)
        else:
            self._hubs.lose(hub)

    def obey(self, command: Command, now: float) -> None:
        """Raises `RulesError`, having changed nothing, if it cannot."""
        if isinstance(command, Start):
            self._start(command)
        elif self._bout is None:
            raise RulesError("No fight is running. Start one first.")
        elif isinstance(command, Abandon):
            self._clear()
        else:
            self._bout.obey(command, now)

    def store_dice(self, name: str, dice_set: JsonValue) -> None:
        self.dice_sets[name] = dice_set
        self._shown = object()

    def tick(self, now: float) -> Effects:
        if self._bout:
            self._bout.advance(now)
            if self._bout.record.abandoned:
                self._bout = None
        if self._bout is None or self._bout.facedown is None:
            for hub in self._hubs:
                hub.need = None
        effects = self._effects
        effects.probes += self._hubs.probes(now)
        self._show_seats(now)
        self._show_duel(now)
        effects.to_hubs += self._hubs.orders(self._duties, now)
        self._effects = Effects()
        if self._bout:
            self._bout.desk.effects = self._effects
        return effects

    def _show_duel(self, now: float) -> None:
        shown = self._bout and fingerprint(self._bout)
        if shown != self._shown:
            self._shown = shown
            self._duties = self._bout.duties(self.dice_sets) if self._bout else {}
            self._effects.public.append(
                State(table=self.name, now=now, duel=view(self._bout) if self._bout else None)
            )

    def _show_seats(self, now: float) -> None:
        if self._hubs.changes != self._seats_changes or now >= self._seats_due:
            self._seats_changes, self._seats_due = self._hubs.changes, now + BOUNDS_EVERY_S
            if (seats := self._hubs.public()) != self._seats:
                self._seats = seats
                self._effects.public.append(seats)

    def _start(self, start: Start) -> None:
        game = catalogue.start(start.game, start.setup)
        started = Started(
            game=start.game,
            setup=game.setup.model_dump(mode="json"),
            players=_cast(game.players(), start.players),
            window_s=start.window_s or self._settings.window_s,
            keeper=start.keeper,
        )
        record = Record(fresh_id(), [started])
        self._clear()
        self._effects.entries.append((record.id, 0, started))
        self._seat(record, events_told=0).desk.tell(calls.start(game.title, started.players))

    def _seat(self, record: Record, events_told: int) -> Bout:
        self._bout = Bout(Desk(record, self._effects, self._dice), self._hubs, self._settings, events_told)
        return self._bout

    def _clear(self) -> None:
        if self._bout and self._bout.record.ended is None:
            self._bout.abandon("Put 'em away.")
        self._bout = None


def _cast(names: Sequence[str], players: Sequence[Player]) -> tuple[Player, ...]:
    cast = {player.name: player for player in players}
    if strangers := [name for name in cast if name not in names]:
        raise RulesError(
            f"{calls.names(strangers)} cannot be given a seat. The fighters are {calls.names(names)}."
        )
    seats = [player.seat for player in players if player.seat]
    if len(cast) < len(players) or len(set(seats)) < len(seats):
        raise RulesError("Give each fighter one player, and each seat one fighter.")
    return tuple(cast.get(name) or Player(name=name, dice="rolled") for name in names)
