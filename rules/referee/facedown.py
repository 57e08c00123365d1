"""One race, from readying the seats to the close of the choice window."""

import hashlib
import math

from rules.games.asks import Race, RaceResult, Throw
from rules.games.kit import listed
from rules.ids import fresh_id
from rules.referee import announcements
from rules.referee.hubs import CLOCK_GRAIN_S, Hub, Hubs
from rules.referee.settings import RefereeSettings
from rules.referee.verdict import Judge, Moment, Slammed
from rules.referee.writer import DuelWriter
from rules.store.entries import Planned
from rules.wire.public import Phase, Source, Verdict
from rules.wire.seats import Slam

BELL_S = (2.0, 6.0)
STARE_S = (2.0, 6.0)  # How long a fighter with no player stares before he draws.
REACTION_S = (0.3, 0.8)  # How long he takes to hear the bell.
OUTDRAWS = 0.7
FORESIGHT_S = 0.01  # How far ahead he vouches that he will not slam, so that no call waits on him.


class MistrialError(Exception):
    """The race cannot be judged fairly, and has to be run again. The message is announced."""


class Facedown:
    def __init__(self, race: Race, writer: DuelWriter, hubs: Hubs, settings: RefereeSettings) -> None:
        self.race = race
        self.phase: Phase = "readying"
        self.waiting_on: list[str] = []
        self.bell_rung = False
        self.judge: Judge | None = None
        self._writer = writer
        self._hubs = hubs
        self._silence = settings.silence_s
        self._tolerance = settings.tolerance_ms / 1000
        self._window = writer.record.started.window_s
        self._armed = self._bell = self._stalls = math.inf
        self._horizon: Moment | None = None
        self._called = False
        self._clocks: dict[str, str] = {}  # Each seated entrant's clock when the race was armed.
        self._draws: dict[str, float] = {}  # When each of the referee's own fighters will slam.
        self._cups = {throw.who: throw for throw in race.throws if throw.who is not None}
        players = writer.record.players
        self._seats = {who: seat for who in self._cups if who in players and (seat := players[who].seat)}
        self._plans = [self._plan(who) for who in self._cups if who not in self._seats]
        writer.ask_afresh(race)
        for throw in race.throws:
            writer.ask_afresh(throw)
        digests = {
            plan.who: hashlib.sha256(plan.model_dump_json().encode()).hexdigest() for plan in self._plans
        }
        writer.tell(announcements.ready(race.throws, digests))

    @property
    def verdict(self) -> Verdict | None:
        return self.judge.verdict() if self.judge and self._called else None

    @property
    def window_ends(self) -> float | None:
        return self._horizon.guess if self._called and self._horizon else None

    @property
    def deadline(self) -> float:
        bell = math.inf if self.bell_rung else self._bell
        return min(bell, math.inf if self.phase == "stalled" else self._stalls, *self._draws.values())

    def slam(self, throw: Throw, hub: Hub, slam: Slam, received: float) -> None:
        who = str(throw.who)
        if self.judge is None:
            self._writer.ask_afresh(throw)
            self._writer.tell(announcements.too_soon(who))
            return
        if who not in self.judge.holding:
            return
        self._check_clock(who, hub, slam.boot)
        moment = hub.moment(slam.earliest, slam.latest)
        if moment.here.latest < self._armed:
            raise MistrialError(f"{who} slammed before the word was given.")
        if moment.here.earliest > received + CLOCK_GRAIN_S or self.judge.contradicts(who, moment):
            raise MistrialError(f"{who}'s clock has slipped.")
        self._land(
            self.judge, Slammed.fitted(who, moment, hub.bound, self._seats[who], slam.timed_by, received)
        )

    def advance(self, now: float) -> bool:
        """Returns True once the race has its answer."""
        judge = self.judge or self._arm(now)
        if judge is None:
            return False
        if now >= self._bell and not self.bell_rung:
            self.bell_rung = True
            self._writer.tell(announcements.bell())
        self._gather(judge, now)
        if judge.leaders and not self._called:
            self._call(judge, now)
        if (result := judge.result) is not None:
            self.finish(result, "cups" if self._seats else "referee")
            return True
        self._chase(judge, now)
        return False

    def finish(self, result: RaceResult, source: Source) -> None:
        verdict = self.judge.verdict() if self.judge and source != "typed" else None
        self._writer.give(self.race, result, source, verdict=verdict)
        self._writer.tell(
            announcements.drawn(result, self.race.entrants, verdict, [it.model_dump() for it in self._plans])
        )

    def _plan(self, who: str) -> Planned:
        dice = self._writer.dice
        after = dice.uniform(*(REACTION_S if self.race.bell else STARE_S))
        plan = Planned(
            who=who, draws_after_s=round(after, 3), outdraws=dice.random() < OUTDRAWS, salt=fresh_id()
        )
        self._writer.write(plan)
        return plan

    def _is_ready(self, who: str) -> bool:
        hub, report = self._hubs.of(self._seats[who]), self._hubs.report(self._seats[who])
        if hub is None or report is None or not (hub.online and hub.bound.known):
            return False
        return report.ready and report.ask == self._asking(who)

    def _asking(self, who: str) -> str | None:
        return self._writer.record.askings.get(self._cups[who].key)

    def _arm(self, now: float) -> Judge | None:
        self.waiting_on = [who for who in self._seats if not self._is_ready(who)]
        if self.waiting_on:
            return None
        self.phase, self._armed = "facedown", now
        bell = now + self._writer.dice.uniform(*BELL_S) if self.race.bell else None
        self._bell = math.inf if bell is None else bell
        self._clocks = {who: hub.clock for who, seat in self._seats.items() if (hub := self._hubs.of(seat))}
        self._draws = {plan.who: (bell or now) + plan.draws_after_s for plan in self._plans}
        self.judge = Judge(self._cups, armed=now, window=self._window, tolerance=self._tolerance, bell=bell)
        self._writer.tell(announcements.armed(self.race.bell))
        return self.judge

    def _check_clock(self, who: str, hub: Hub, boot: str) -> None:
        if boot != hub.boot or hub.clock != self._clocks[who] or not hub.bound.known:
            raise MistrialError(f"{who}'s seat has restarted its clock.")

    def _land(self, judge: Judge, slam: Slammed) -> None:
        judge.slam(slam)
        if slam in judge.false_starts:
            self._writer.tell(announcements.false_start(slam.who))

    def _gather(self, judge: Judge, now: float) -> None:
        for who, when in list(self._draws.items()):
            if when <= now:
                del self._draws[who]
                self._land(judge, Slammed(who, Moment.exactly(when), None, "referee", when))
            else:
                judge.complete(who, Moment.exactly(min(when, now + self._tolerance + FORESIGHT_S)))
        for who in self._seats.keys() & judge.holding:
            hub, report = self._hubs.of(self._seats[who]), self._hubs.report(self._seats[who])
            if hub is None or report is None:
                continue
            self._check_clock(who, hub, hub.boot)
            if report.ask != self._asking(who):  # It has dropped whatever slam it held.
                raise MistrialError(f"{who}'s seat has lost its place.")
            if report.complete is not None:
                judge.complete(who, hub.moment(report.complete, report.complete))

    def _call(self, judge: Judge, now: float) -> None:
        self._called = True
        self._writer.tell(announcements.first(judge.verdict()))
        for plan in self._plans:
            if plan.who not in self._draws:
                continue
            if plan.outdraws:
                answers = judge.leaders[0].moment.guess + self._window / 4
                self._draws[plan.who] = min(self._draws[plan.who], max(now, answers))
            else:
                del self._draws[plan.who]
                judge.complete(plan.who, Moment.exactly(math.inf))

    def _chase(self, judge: Judge, now: float) -> None:
        """Asks for the reports that hold things up, and notices when they do not come."""
        horizon, lagging = judge.horizon, [who for who in judge.lagging if who in self._seats]
        if horizon is not None and horizon != self._horizon:
            self._horizon, self._stalls = horizon, max(now, horizon.here.latest) + self._silence
        for who in lagging:
            if hub := self._hubs.of(self._seats[who]):
                hub.hurry(horizon, self._tolerance)
        if not lagging:
            self._stalls = math.inf
        if now < self._stalls:
            self.phase, self.waiting_on = "window" if self._called else "facedown", []
        elif not self._writer.record.started.keeper:
            raise MistrialError(f"No word from the table of {listed(lagging)}.")
        elif self.phase != "stalled":
            self.phase, self.waiting_on = "stalled", lagging
            self._writer.tell(announcements.stalled(lagging))
