"""One live duel: finds answers for whatever its game asks, and announces what follows."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from pydantic import JsonValue
from pydantic_core import to_jsonable_python

from rules.errors import RulesError
from rules.games.asks import Ask, Choice, Race, Throw
from rules.games.game import Event
from rules.referee import announcements, undo
from rules.referee.commands import Again, Answer, Correct, DuelCommand, Entering, Recast, Roll, ShowDice, Undo
from rules.referee.facedown import Facedown, MistrialError
from rules.referee.hubs import Duty, Hub, Hubs
from rules.referee.patience import LONGER, Patience
from rules.referee.settings import RefereeLimits, RefereeSettings
from rules.referee.throws import Throws, UnreadThrow, set_name
from rules.referee.writer import DuelWriter
from rules.store.entries import Abandoned, Ended, Moved
from rules.store.record import subject
from rules.wire.seats import Lamp, Reveal, ShownDice, Slam

MAX_MISTRIALS = 4  # In a row, before the referee stops calling new facedowns.
LOST = "The referee has lost the thread."
TOO_LONG = "This fight has filled its {:,} lines in the journal."
PROMPTS = ("ready", "armed", "ask")  # Calls that people must act on, so that no correction hushes them.


class LiveDuel:
    """Plays one game at the table's seats, through its writer."""

    def __init__(
        self,
        writer: DuelWriter,
        hubs: Hubs,
        settings: RefereeSettings,
        limits: RefereeLimits,
        events_told: int,
    ) -> None:
        self.writer = writer
        self.record = writer.record
        self.throws = Throws(writer, hubs)
        self.facedown: Facedown | None = None
        self.patience = Patience()
        self._last_race: Facedown | None = None  # Once answered, since a slam can still be on its way.
        self._mistrials = 0
        self._warned = False
        self._hubs = hubs
        self._settings = settings
        self._limits = limits
        self._events_told = events_told
        self._waiting_since = 0  # The record's length when the wait began.

    @property
    def deadline(self) -> float:
        return min(
            self._last_call, self.patience.deadline, self.facedown.deadline if self.facedown else math.inf
        )

    @property
    def _last_call(self) -> float:
        """When to warn that a facedown will be called off."""
        warns = self.facedown and not self.facedown.called and not self._warned
        return self.patience.deadline - self._settings.patience_s / 2 if warns else math.inf

    def advance(self, now: float) -> None:
        if now >= self.patience.deadline and self._waiting_since == self.record.length:
            self._stop_waiting(now)
        while not self.record.abandoned and self._step(now):
            self._check_length()
        self._record_outcome()
        self._check_length()
        if self._waiting_since != self.record.length:
            self._waiting_since, self._warned = self.record.length, False
            askings, waits = self.record.askings, not self.record.started.keeper
            asks = [ask for ask in self.record.progress.open if waits and ask.key in askings]
            since = (self.facedown and self.facedown.pause_ends) or now
            self.patience.wait_for({askings[ask.key]: self._wait_for(ask) for ask in asks}, since)
        elif now >= self._last_call:
            self.writer.tell(announcements.last_call(self.patience.deadline - now))
            self._waiting_since, self._warned = self.record.length, True

    def postpone(self, seconds: float, now: float) -> None:
        """For time, just past, in which the referee could not listen."""
        self.patience.postpone(seconds)
        if self.facedown:
            self.facedown.postpone(seconds, now)

    def hear(self, hub: Hub, event: Slam | Reveal, received: float) -> bool:
        """Returns False if the hub should keep it, and send it again."""
        if isinstance(event, Slam) and self._last_race:
            self._review(self._last_race, hub, event)
        seat = f"{hub.name}/{event.seat}"
        throw = self.throws.at_seats().get(seat)
        if throw is None or self.record.askings[throw.key] != event.ask:
            return True
        if isinstance(event, Reveal):
            if throw not in self.throws.due:
                return False  # An undo has crossed with it. A seat reveals once, and it may yet fall due.
            self.throws.reveal(throw, seat, event)
        elif self.facedown and seat == self.throws.player(throw).seat:
            try:
                self.facedown.slam(throw, hub, event, received)
            except MistrialError as mistrial:
                self._mistrial(self.facedown, str(mistrial))
        return True

    def obey(self, command: DuelCommand, now: float) -> None:
        if self.record.length >= self._limits.entries:
            raise RulesError(f"{TOO_LONG.format(self._limits.entries)} Its result stands. Start another.")
        match command:
            case Answer():
                self._answer(self._open(command.ask), command.value)
            case ShowDice():
                self._show(self._open(command.ask), command.shown)
            case Roll():
                self._roll(self._open(command.ask))
            case Again():
                self._again(self._open(command.ask))
            case Entering():
                self._open(command.ask)
                self.patience.renew(command.ask, self._settings.patience_s * LONGER, now)
            case Undo():
                self._undo(command, now)
            case Correct():
                self._correct(command.key, command.value, now)
            case Recast():
                self._recast(command)

    def abandon(self, reason: str) -> None:
        """A result that stands is left standing."""
        if self.record.ended is None and not self.record.abandoned:
            self.writer.hushed = None
            self.writer.tell(announcements.abandoned(reason, self.record.started.game))
            self.writer.write(Abandoned())

    def duties(self, dice_sets: Mapping[str, JsonValue]) -> dict[str, Duty]:
        running = self.record.id if self.record.progress.open else None
        lamps = self._lamps()
        duties = {seat: Duty(running, lamp=lamp) for seat, lamp in lamps.items()}
        for seat, throw in self.throws.at_seats().items():
            read = seat == self.throws.player(throw).shows_at and self.throws.readable(throw)
            duties[seat] = Duty(
                duel=running,
                ask=self.record.askings[throw.key],
                race=self.facedown is not None,
                dice=throw.dice if read else (),
                due=throw in self.throws.due,
                dice_set=dice_sets.get(set_name(self.throws.player(throw))) if read else None,
                lamp=lamps[seat],
            )
        return duties

    def unread_throws(self) -> list[UnreadThrow]:
        race = self.facedown
        slammed = {slam.who for slam in race.verdict.slams} if race and race.verdict else set()
        return self.throws.unread(set(race.race.entrants) - slammed if race else ())

    def _lamps(self) -> dict[str, Lamp]:
        lamps: dict[str, Lamp] = {}
        if self.facedown is None:
            lamps = {
                card.name: "hit"
                for card in self.record.scene.cards
                if card.out or (card.health and card.health[0] < card.health[1])
            }
        elif judge := self.facedown.judge:
            lamps = {slam.who: "first" for slam in judge.leaders} or dict.fromkeys(judge.holding, "ready")
        return {seat: lamps.get(it.name, "off") for it in self.record.players.values() for seat in it.seats}

    def _step(self, now: float) -> bool:
        """Returns True if that changed the answers, so that there may be more to do."""
        progress = self.record.progress
        fresh = progress.events[self._events_told :]
        for event in fresh:
            self.writer.tell(event, of_the_game=True)
        self._events_told = len(progress.events)
        race = next((ask for ask in progress.open if isinstance(ask, Race)), None)
        if self.facedown and self.facedown.race != race:
            self._last_race, self.facedown, self._mistrials = self.facedown, None, 0
        if race is not None:
            # Eager hands would start the next round before the audience has been told this one.
            round_ended = any(event.kind == "result" for event in fresh)
            return self._run(race, now, self._limits.telling_s if round_ended else 0)
        for ask in progress.open:
            if isinstance(ask, Choice) and ask.key not in self.record.askings:
                if ask.optional or self._unattended(ask):
                    self.writer.give(ask, ask.defaults, "referee")
                    return True
                self.writer.ask_afresh(ask)
        return self.throws.advance()

    def _unattended(self, choice: Choice) -> bool:
        player = self.record.players.get(choice.who or "")
        return (
            not self.record.started.keeper
            and player is not None
            and player.seat is None
            and player.dice == "rolled"
        )

    def _run(self, race: Race, now: float, pause_s: float) -> bool:
        self.facedown = self.facedown or Facedown(
            race, self.writer, self._hubs, self._settings, self._limits, now, pause_s
        )
        try:
            return self.facedown.advance(now)
        except MistrialError as mistrial:
            self._mistrial(self.facedown, str(mistrial))
            return True

    def _mistrial(self, facedown: Facedown, reason: str) -> None:
        self._mistrials += 1
        if self._mistrials < MAX_MISTRIALS:
            self._call_again(reason)
        elif self.record.started.keeper:
            facedown.halt()
            self.writer.tell(announcements.halted(reason))
        else:
            self.abandon(f"{reason} It keeps happening.")

    def _review(self, race: Facedown, hub: Hub, slam: Slam) -> None:
        if answer := self.record.answers.get(race.race.key):
            first = answer.value["first"]
            leaders = (first,) if first else answer.verdict.leaders if answer.verdict else ()
            race.late_slam(hub, slam, leaders)

    def _call_again(self, reason: str) -> None:
        self.facedown = None
        self.writer.tell(announcements.refacedown(reason))

    def _record_outcome(self) -> None:
        outcome = self.record.progress.outcome
        if (outcome is None) != (self.record.ended is None):
            self.writer.write(Ended(outcome=to_jsonable_python(outcome)))
            if outcome:
                self.writer.tell(announcements.over(outcome))

    def _check_length(self) -> None:
        if self.record.length >= self._limits.entries and self.record.progress.open:
            self.abandon(TOO_LONG.format(self._limits.entries))

    def _wait_for(self, ask: Ask) -> float:
        real_dice = (
            isinstance(ask, Throw) and not self.throws.rolled(ask) and self.throws.by(ask) != "confirming"
        )
        return self._settings.patience_s * (LONGER if real_dice or isinstance(ask, Race) else 1)

    def _stop_waiting(self, now: float) -> None:
        if self.facedown:
            self.abandon("Nobody's drawing.")
            return
        for ask in self.record.progress.open:
            if not self.patience.overdue(self.record.askings.get(ask.key), now):
                continue
            if isinstance(ask, Throw):
                self.throws.roll(ask, "timeout")
            elif isinstance(ask, Choice):
                self.writer.give(ask, ask.defaults, "timeout")
                self.writer.tell(announcements.defaulted(ask))

    def _open(self, asking: str) -> Ask:
        for ask in self.record.progress.open:
            if self.record.askings.get(ask.key) == asking:
                return ask
        raise RulesError("That has been answered already, or is no longer asked.")

    def _answer(self, ask: Ask, value: Any) -> None:
        ask.check(value)
        if isinstance(ask, Throw):
            self.throws.type_in(ask, value)
        elif isinstance(ask, Race) and self.facedown:
            self.facedown.finish(value, "typed")
        else:
            self.writer.give(ask, value, "typed")

    def _show(self, ask: Ask, shown: ShownDice) -> None:
        if not isinstance(ask, Throw):
            raise RulesError("Only a throw can be answered with a picture.")
        self.throws.show(ask, shown)

    def _roll(self, ask: Ask) -> None:
        if isinstance(ask, Race):
            raise RulesError("The referee cannot roll for a draw. Rule on it, or call a new facedown.")
        if isinstance(ask, Throw):
            self.throws.roll(ask, "referee")
        else:
            self.writer.give(ask, ask.defaults, "typed")

    def _again(self, ask: Ask) -> None:
        if isinstance(ask, Choice):
            raise RulesError("Only a throw or a draw can be asked for again.")
        if isinstance(ask, Throw):
            self.throws.again(ask)
        else:
            self._mistrials = 0
            self._call_again("That one doesn't count.")

    def _undo(self, command: Undo, now: float) -> None:
        entry = undo.entry_for(self.record, command)
        if self._last_race and self._last_race.race.key in entry.keys:
            self._last_race = None
        self._revise(
            "undo", subject(self.record.answers[entry.keys[0]]), lambda: self.writer.write(entry), now
        )

    def _correct(self, key: str, value: JsonValue, now: float) -> None:
        ask = next((ask for ask in self.record.progress.answered if ask.key == key), None)
        if ask is None:
            raise RulesError("There is no such answer to correct.")
        ask.check(value)
        old = self.record.answers[key]
        evidence = {"picture": old.picture, "undersides": old.undersides, "pictured": old.pictured}
        self._revise("correction", ask, lambda: self.writer.give(ask, value, "corrected", **evidence), now)

    def _revise(self, kind: str, ask: Ask, change: Callable[[], object], now: float) -> None:
        """Changes the past, and speaks only of where that leaves things."""
        before, asked = self.record.progress.events, self.throws.due + self.throws.cups
        scene = self.record.scene
        unsaid: list[Event] = []
        self.facedown, self.writer.hushed, self._mistrials = None, unsaid, 0
        if self.record.ended:
            self.writer.write(Ended(outcome=None))
        change()
        for throw in self.throws.due:
            if throw not in asked and throw.key in self.record.askings:
                self.writer.ask_afresh(throw)  # It may want other dice now.
        self.advance(now)
        self.writer.hushed = None
        fates = announcements.changed_fates(scene, self.record.scene)
        self.writer.tell(announcements.revision(kind, ask, before, self.record.progress.events, fates))
        for call in unsaid:
            if call.kind in PROMPTS:
                self.writer.tell(call)

    def _recast(self, command: Recast) -> None:
        player, old = command.player, self.record.players.get(command.player.name)
        if player.name not in self.record.game.players():
            raise RulesError(f"{player.name} is not in this fight.")
        old = old or player.model_copy(update={"seat": None})  # Whoever has joined since the start.
        for other in self.record.players.values():
            if other is not old and (shared := [seat for seat in player.seats if seat in other.seats]):
                raise RulesError(f"Somebody else has the seat {shared[0]}.")
        self.writer.write(Moved(player=player))
        self._mistrials = 0
        if player.seat != old.seat and self.facedown and self.facedown.called and not self.facedown.halted:
            self.facedown = None  # The next takes up its call, with the new seat.
        elif player.seat != old.seat and self.facedown:
            self._call_again(f"{player.name} changes seats.")
        elif player.seats != old.seats and not self.facedown:
            for throw in dict.fromkeys(self.throws.cups + self.throws.due):
                if throw.who == player.name and not self.throws.revealed(throw):
                    self.writer.ask_afresh(throw)
