"""One table's referee as a synchronous machine: each input, with its time, returns what to do about it."""

import math
from collections.abc import Collection, Mapping, Sequence
from random import Random

from pydantic import JsonValue

from rules.errors import RulesError
from rules.games import catalogue
from rules.games.asks import Race
from rules.games.game import Event
from rules.games.kit import listed
from rules.games.rolls.names import HIDDEN_ROLL, ROLL_GAMES
from rules.ids import fresh_id
from rules.referee import announcements
from rules.referee.absence import Absence
from rules.referee.commands import Abandon, AskCommand, Command, MovedOnError, ShowDice, Start
from rules.referee.hubs import Duty, Hubs
from rules.referee.live_duel import LiveDuel
from rules.referee.rolls import LiveRolls
from rules.referee.settings import USUAL_LIMITS, RefereeLimits, RefereeSettings
from rules.referee.throws import UnreadThrow, set_name
from rules.referee.view import fingerprint, view
from rules.referee.writer import DuelWriter, Effects
from rules.store.audit import discrepancy
from rules.store.entries import Entry, Started
from rules.store.record import DuelRecord
from rules.wire.message import Status
from rules.wire.public import Player, Rolls, Seats, State
from rules.wire.seats import Ack, Pulse, Reveal, Slam

BOUNDS_EVERY_S = 2.0  # Clock bounds change with every probe, so they alone are no reason to publish.


class Table:
    """Holds the hubs, the live duel and the rolls. A `tick` returns the effects of all since the last."""

    def __init__(
        self, name: str, settings: RefereeSettings, dice: Random, limits: RefereeLimits = USUAL_LIMITS
    ) -> None:
        self.name = name
        self.boot = fresh_id()
        self._settings = settings
        self._limits = limits
        self._dice_sets: dict[str, JsonValue] = {}
        self._dice = dice
        self._hubs = Hubs(self.boot, limits.refusal_shown_s)
        self._live: LiveDuel | None = None
        self.rolls = LiveRolls(self._hubs)
        self._absence = Absence()
        self._effects = Effects()
        self._shown: object = object()
        self._settled_at: int | None = None  # The count of the seats' changes when all last moved on.
        self._duel_due = self._rolls_due = math.inf
        self._duel_duties: dict[str, Duty] = {}
        self._duties: dict[str, Duty] = {}  # With the rolls'.
        self._seats: Seats | None = None
        self._seats_look: object = None  # All of them but their bounds.
        self._seats_changes, self._seats_due = -1, 0.0

    @property
    def deadline(self) -> float:
        """When `tick` next has work."""
        return min(self._absence.due, self._hubs.deadline, self._duel_due, self._rolls_due)

    @property
    def players(self) -> list[Player]:
        return list(self._live.record.players.values()) if self._live else []

    @property
    def duel(self) -> str:
        """Its id, or "" if there is none."""
        return self._live.record.id if self._live else ""

    @property
    def unread_throws(self) -> list[UnreadThrow]:
        if self._live is None:
            return self.rolls.unread_throws(busy=())
        throws = self._live.throws
        return self._live.unread_throws() + self.rolls.unread_throws(
            busy={throw.who or "" for throw in throws.cups + throws.due}
        )

    def away_s(self, now: float) -> float:
        """For how long in all the referee could not listen."""
        return self._absence.total(now)

    def resume(self, duel: str, entries: Sequence[Entry]) -> None:
        """Takes up a duel or a roll. Covered dice still count; an uncalled race is run again."""
        record = DuelRecord(duel, entries)
        if record.abandoned or duel in self.rolls:
            return
        if differs := discrepancy(record, entries):
            raise RulesError(f"It was played under other rules: {differs}.")
        self._settled_at = None
        live = self._seat(record, events_told=len(record.progress.events), now=None)
        if record.call is None and any(isinstance(ask, Race) for ask in record.progress.open):
            live.writer.tell(announcements.refacedown("The referee was called away."))

    def hear(
        self, name: str, message: Status | Pulse | Slam | Reveal, received: float, page: bool = False
    ) -> None:
        """Takes in a hub's message. What follows from it comes with the next `tick`."""
        self._catch_up(received)
        hub = self._hubs.meet(name, received, self._settings.touch_delay_ms / 1000 if page else None)
        if hub is None:
            return
        if isinstance(message, Pulse):
            self._hubs.pulse(hub, message, received)
            if self._live and self._live.facedown:
                self._duel_due = -math.inf  # It says how far its seats are complete.
        elif not isinstance(message, Status):
            if message.boot in hub.namesakes:
                return  # If that proves to be the hub's restart, it will have sent this again.
            self._settled_at = None
            self.rolls.hear(hub, message, received)
            if self._live is None or self._live.hear(hub, message, received):
                self._effects.to_hubs.append((name, Ack(boot=message.boot, seq=message.seq)))
            if isinstance(message, Reveal) and message.changed:
                self.flag_nudge(message.ask, [f"{name}/{message.seat}"])
        elif message.online:
            self._hubs.greet(hub)
        elif page or message.boot == hub.boot:
            self._hubs.lose(hub)

    def refuse(self, name: str, reason: str, now: float) -> bool:
        """Notes that a hub's message was dropped. Returns whether that is news."""
        hub = self._hubs.of(name) or self._hubs.meet(name, now, None)
        return hub is not None and self._hubs.refuse(hub, reason, now)

    def obey(self, command: Command | ShowDice, now: float) -> str:
        """Returns the id of the duel or roll concerned. Raises `RulesError`, having changed nothing."""
        roll = self.rolls.asking(command.ask) if isinstance(command, AskCommand) else None
        roll = roll or (command.duel if command.duel in self.rolls else None)
        beside = command.game in ROLL_GAMES if isinstance(command, Start) else roll is not None
        if not beside and command.duel not in (None, self.duel):
            raise MovedOnError
        self._catch_up(now)
        self._settled_at = None
        if isinstance(command, Start):
            return self._start(command, now)
        if roll:
            self.rolls.obey(roll, command, now)
            return roll
        if self._live is None:
            raise RulesError("No fight is running. Start one first.")
        if isinstance(command, Abandon):
            self.call_off()
        else:
            self._live.obey(command, now)
        return self.duel

    def remark(self, call: Event, duel: str) -> None:
        """It is dropped if that duel or roll has left the table."""
        self._settled_at = None
        if live := self.rolls.get(duel) or (self._live if duel == self.duel else None):
            live.writer.tell(call)

    def flag_nudge(self, ask: str, seats: Collection[str]) -> None:
        self._settled_at = None
        for live in filter(None, (self._live, *self.rolls)):
            live.throws.flag_nudge(ask, seats)

    def call_off(self, reason: str = "Put 'em away.") -> None:
        if self._live:
            self._live.abandon(reason)
            self._effects.add(self._live.writer.take())
        self._live = self._settled_at = None

    def store_dice(self, dice_sets: Mapping[str, JsonValue]) -> None:
        """For players who are seated, or about to be. Everyone else's are let go."""
        self._settled_at = None
        seated = set(map(set_name, self.players + self.rolls.players))
        self._dice_sets = {name: it for name, it in self._dice_sets.items() if name in seated} | {**dice_sets}
        self._duel_duties = self._live.duties(self._dice_sets) if self._live else {}

    def tick(self, now: float, listening: bool = True) -> Effects:
        """It is not `listening` while its broker is away, or a slow disk holds back its words."""
        self._catch_up(now)
        self._absence.listening = listening
        stirred = self._settled_at != self._hubs.changes or now >= self._rolls_due
        moving = stirred or now >= self._duel_due
        if not moving and now < self._hubs.deadline:
            return Effects()  # Most pulses only answer a probe.
        if stirred:
            self._effects.add(self.rolls.advance(now))
            self._rolls_due = self.rolls.deadline
        if moving:
            self._advance(now)
        self._effects.probes += self._hubs.probes(now)
        self._show_seats(now)
        if (moving and self._show_duel(now)) or stirred:
            self._show_rolls(now)
        self._effects.to_hubs += self._hubs.orders(self._duties, now)
        effects, self._effects = self._effects, Effects()
        return effects

    def _catch_up(self, now: float) -> None:
        if lost := self._absence.notice(now):
            self._settled_at = None
            if self._absence.listening:  # Hubs beyond a lost broker are rightly shown as offline.
                self._hubs.postpone(lost, now)
            if self._live:
                self._live.postpone(lost, now)
            self.rolls.postpone(lost, now)

    def _advance(self, now: float) -> None:
        self._settled_at = self._hubs.changes
        if self._live:
            self._live.advance(now)
            self._effects.add(self._live.writer.take())
            if self._live.record.abandoned:
                self._live = None
        self._duel_due = self._live.deadline if self._live else math.inf
        if self._live is None or self._live.facedown is None:
            for hub in self._hubs:
                hub.need = None

    def _show_duel(self, now: float) -> bool:
        """Returns whether it has changed."""
        shown = self._live and fingerprint(self._live)
        if shown == self._shown:
            return False
        self._shown = shown
        self._duel_duties = self._live.duties(self._dice_sets) if self._live else {}
        self._effects.public.append(
            State(table=self.name, now=now, duel=view(self._live) if self._live else None)
        )
        return True

    def _show_rolls(self, now: float) -> None:
        self._duties = self.rolls.duties(self._duel_duties, self._dice_sets)
        for news in self.rolls.news(now):
            if isinstance(news, Rolls):
                self._effects.public.append(news)
            else:
                self._effects.hidden.append(news)

    def _show_seats(self, now: float) -> None:
        due = now >= self._seats_due
        if self._hubs.changes == self._seats_changes and not due:
            return
        seats, self._seats_changes = self._hubs.public(), self._hubs.changes
        look = [vars(seat) | {"bound_ms": seat.bound_ms is None} for seat in seats.seats]
        if due or look != self._seats_look:
            self._seats_look, self._seats_due = look, now + BOUNDS_EVERY_S
            if seats != self._seats:
                self._seats = seats
                self._effects.public.append(seats)

    def _start(self, start: Start, now: float) -> str:
        game = catalogue.start(start.game, start.setup)
        started = Started(
            game=start.game,
            setup=game.setup.model_dump(mode="json"),
            players=_cast(game.players(), start.players),
            window_s=start.window_s or self._settings.window_s,
            keeper=start.keeper,
        )
        record = DuelRecord(fresh_id(), [started])
        if start.game in ROLL_GAMES:
            self.rolls.check_room(hidden=start.game == HIDDEN_ROLL)
        else:
            self.call_off()
        self._effects.entries.append((record.id, 0, started))
        self._seat(record, 0, now).writer.tell(announcements.start(game.title, started.players))
        return record.id

    def _seat(self, record: DuelRecord, events_told: int, now: float | None) -> LiveDuel:
        live = LiveDuel(DuelWriter(record, self._dice), self._hubs, self._settings, self._limits, events_told)
        if record.started.game in ROLL_GAMES:
            self.rolls.add(live, now)
        else:
            self._live = live
        return live


def _cast(names: Sequence[str], players: Sequence[Player]) -> tuple[Player, ...]:
    cast = {player.name: player for player in players}
    if strangers := [name for name in cast if name not in names]:
        raise RulesError(f"{listed(strangers)} cannot be given a seat. The fighters are {listed(names)}.")
    seats = [seat for player in players for seat in player.seats]
    if len(cast) < len(players) or len(set(seats)) < len(seats):
        raise RulesError("Give each fighter one player, and each seat one fighter.")
    return tuple(cast.get(name) or Player(name=name, dice="rolled") for name in names)
