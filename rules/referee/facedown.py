"""One race, from readying the seats to the close of the choice window."""

import math

from rules.games.asks import Race, RaceResult, Throw
from rules.games.kit import listed
from rules.referee import announcements, stand_ins
from rules.referee.hubs import CLOCK_GRAIN_S, Hub, Hubs
from rules.referee.settings import RefereeLimits, RefereeSettings
from rules.referee.stand_ins import StandIns
from rules.referee.verdict import REFEREE, Judge, Moment, Slammed
from rules.referee.writer import DuelWriter
from rules.wire.clock import Interval
from rules.wire.public import Phase, Source, Verdict
from rules.wire.seats import Slam

MAX_TOO_SOON = 8  # Slams before everyone is ready.


class MistrialError(Exception):
    """The race cannot be judged fairly, and has to be run again. The message is announced."""


class Facedown:
    """Until the call, any doubt about a seat means a new facedown. After it, only proof of error does."""

    def __init__(
        self,
        race: Race,
        writer: DuelWriter,
        hubs: Hubs,
        settings: RefereeSettings,
        limits: RefereeLimits,
        now: float,
        pause_s: float,
    ) -> None:
        self.race = race
        self.pause_ends: float | None = None  # It is not armed until then.
        self.phase: Phase = "readying"
        self.waiting_on: list[str] = []
        self.bell_rung = self.called = self.halted = False
        self.judge: Judge | None = None
        self._writer, self._hubs, record = writer, hubs, writer.record
        self._silence = settings.silence_s
        self._tolerance = settings.tolerance_ms / 1000
        self._bell_s = limits.bell_s
        self._window = record.started.window_s
        self._began, self._too_soon = now, 0
        self._armed = self._bell = self._stalls = math.inf
        self._horizon: Moment | None = None
        self._clocks: dict[str, str] = {}  # Each seated entrant's clock when the race was armed.
        self._askings: dict[str, str] = {}  # From the id of each cup's asking to its entrant, once armed.
        self._cups = {throw.who: throw for throw in race.throws if throw.who is not None}
        players = record.players
        self._seats = {who: seat for who in self._cups if who in players and (seat := players[who].seat)}
        unseated = [who for who in self._cups if who not in self._seats]
        if record.call is not None:
            self._stand_ins = StandIns(record.plans[who] for who in unseated if who in record.plans)
            self._take_up(Verdict.model_validate(record.call), unseated, now)
            return
        self.pause_ends = now + pause_s if pause_s else None
        self._stand_ins = StandIns(stand_ins.plan(who, race.bell, writer) for who in unseated)
        writer.ask_afresh(race)
        for throw in race.throws:
            writer.ask_afresh(throw)
        writer.tell(announcements.ready(race.throws, self._stand_ins.digests))

    @property
    def verdict(self) -> Verdict | None:
        return self.judge.verdict() if self.judge and self.called else None

    @property
    def false_starts(self) -> tuple[str, ...]:
        return tuple(slam.who for slam in self.judge.false_starts) if self.judge else ()

    @property
    def window_ends(self) -> float | None:
        return self._horizon.guess if self.called and self._horizon else None

    @property
    def deadline(self) -> float:
        if self.halted:
            return math.inf
        if self.pause_ends is not None:
            return self.pause_ends
        bell = math.inf if self.bell_rung else self._bell
        return min(bell, math.inf if self.phase == "stalled" else self._stalls, self._stand_ins.deadline)

    def slam(self, throw: Throw, hub: Hub, slam: Slam, received: float) -> None:
        who, judge = str(throw.who), self.judge
        if self.halted:
            return
        if judge is None:
            self._too_soon += 1
            if self._too_soon > MAX_TOO_SOON:
                raise MistrialError(f"{who}'s cup keeps landing before the word is given.")
            self._writer.ask_afresh(throw)
            self._writer.tell(announcements.too_soon(who))
        elif who in judge.holding and self.called:
            self._outdraw(judge, who, hub, slam, received)
        elif who in judge.holding:
            self._land(judge, self._timed(judge, who, hub, slam, received))

    def late_slam(self, hub: Hub, slam: Slam, leaders: tuple[str, ...]) -> None:
        """One that comes when the race has its answer. If it proves that answer wrong, that is announced."""
        who = self._askings.get(slam.ask)
        if who and self._seats[who] == f"{hub.name}/{slam.seat}" and self._overturns(who, hub, slam, leaders):
            del self._askings[slam.ask]
            self._writer.tell(announcements.disputed(self.race, who, self._writer.record.started.keeper))

    def advance(self, now: float) -> bool:
        """Returns True once the race has its answer."""
        judge = None if self.halted else self.judge or self._arm(now)
        if judge is None:
            return False
        if now >= self._bell and not self.bell_rung:
            self.bell_rung = True
            self._stand_ins.postpone(now - self._bell)  # They hear it no sooner than anyone else.
            self._writer.tell(announcements.bell())
        self._gather(judge, now)
        if judge.leaders and not self.called:
            self.called = True
            self._writer.tell(announcements.first(judge.verdict()))
            self._stand_ins.answer_call(judge, max(now, judge.leaders[0].moment.guess + self._window / 4))
        self._chase(judge, now)
        if (result := judge.result) is not None:
            self.finish(result, "cups" if self._seats else "referee")
        return result is not None

    def postpone(self, seconds: float, now: float) -> None:
        """For time, just past, in which the referee could not listen."""
        self._stalls += seconds
        self._stand_ins.postpone(seconds)
        if self.judge:
            self.judge.pause(Interval(now - seconds, now))
            if self.race.bell and not self.bell_rung:
                self.judge.bell = self._bell = self._bell + seconds

    def halt(self) -> None:
        """Leaves the race to the Keeper."""
        self.halted, self.phase, self.waiting_on = True, "stalled", []

    def finish(self, result: RaceResult, source: Source) -> None:
        verdict = self.judge.verdict() if self.judge and source != "typed" else None
        self._writer.give(self.race, result, source, verdict=verdict)
        plans = [it.model_dump() for it in self._stand_ins.plans]
        self._writer.tell(announcements.drawn(result, self.race.entrants, verdict, plans))

    def _is_ready(self, who: str) -> bool:
        hub, report = self._hubs.of(self._seats[who]), self._hubs.report(self._seats[who])
        if hub is None or report is None or not (hub.online and hub.bound.known):
            return False
        return report.ready and report.ask == self._asking(who)

    def _asking(self, who: str) -> str:
        return self._writer.record.askings[self._cups[who].key]

    def _arm(self, now: float) -> Judge | None:
        self.waiting_on = [who for who in self._seats if not self._is_ready(who)]
        if self.pause_ends is not None and now >= self.pause_ends:
            self.pause_ends = None
        if self.waiting_on or self.pause_ends is not None:
            return None
        self.phase, self._armed = "facedown", now
        bell = now + self._writer.dice.uniform(*self._bell_s) if self.race.bell else None
        self._bell = math.inf if bell is None else bell
        self._clocks = {who: hub.clock for who, seat in self._seats.items() if (hub := self._hubs.of(seat))}
        self._askings = {self._asking(who): who for who in self._seats}
        self._stand_ins.start(bell or now)
        self.judge = Judge(self._cups, armed=now, window=self._window, tolerance=self._tolerance, bell=bell)
        self._writer.tell(announcements.armed(self.race.bell))
        return self.judge

    def _take_up(self, call: Verdict, unseated: list[str], now: float) -> None:
        """A call that is in the journal stands. Whoever had not slammed gets the whole window again."""
        judge = self.judge = Judge.after(call, self._cups, now, self._window)
        self.phase, self.called, self.bell_rung = "window", True, self.race.bell
        outdrawing = {it.who for it in self._stand_ins.plans if it.outdraws}
        for who in unseated:
            (judge.admit if who in outdrawing else judge.holds)(who)

    def _same_clock(self, who: str, hub: Hub, boot: str) -> bool:
        return boot == hub.boot and hub.clock == self._clocks.get(who) and hub.bound.known

    def _timed(self, judge: Judge, who: str, hub: Hub, slam: Slam, received: float) -> Slammed:
        if not self._same_clock(who, hub, slam.boot):
            raise MistrialError(f"{who}'s seat has restarted its clock.")
        moment = hub.moment(slam.earliest, slam.latest)
        if self._began <= moment.here.latest < self._armed:
            raise MistrialError(f"{who} slammed before the word was given.")
        possible = self._armed <= moment.here.latest and moment.here.earliest <= received + CLOCK_GRAIN_S
        if possible and not judge.contradicts(who, moment):
            moment = moment.likeliest(hub.bound)
        elif hub.is_page:
            # A browser's stamp can be 0, or on another clock. The touch still came before its word did.
            earliest = min(judge.held_until(who), moment.here.earliest if possible else received)
            span = Interval(earliest, received)
            moment = Moment(REFEREE, span, span, span.middle)
        else:
            raise MistrialError(f"The clock at {who}'s seat has slipped.")
        return Slammed(who, moment, self._seats[who], slam.timed_by, received)

    def _outdraw(self, judge: Judge, who: str, hub: Hub, slam: Slam, received: float) -> None:
        """A slam after the call. One that cannot be timed may have made the window, so it did."""
        if self._overturns(who, hub, slam, tuple(it.who for it in judge.leaders)):
            if not hub.is_page:  # A page's stamp may be the thing at fault, so that is only announced.
                raise MistrialError(f"That call was wrong: {who}'s cup had already landed.")
            self._writer.tell(announcements.disputed(self.race, who, self._writer.record.started.keeper))
        try:
            timed = self._timed(judge, who, hub, slam, received)
        except MistrialError:
            judge.admit(who)
            return
        if timed.moment.clock == REFEREE:
            judge.admit(who)
        else:
            judge.slam(timed)

    def _overturns(self, who: str, hub: Hub, slam: Slam, leaders: tuple[str, ...]) -> bool:
        if self.judge is None or who not in self.judge.holding or not self._same_clock(who, hub, slam.boot):
            return False
        return self.judge.overturns(hub.moment(slam.earliest, slam.latest), leaders)

    def _land(self, judge: Judge, slam: Slammed) -> None:
        judge.slam(slam)
        if slam in judge.false_starts:
            self._writer.tell(announcements.false_start(slam.who))

    def _gather(self, judge: Judge, now: float) -> None:
        for slam in self._stand_ins.slams(judge, now, self._tolerance):
            self._land(judge, slam)
        for who in [who for who in judge.holding if who in self._seats]:
            hub, report = self._hubs.of(self._seats[who]), self._hubs.report(self._seats[who])
            if hub is None or report is None:
                continue
            in_place = report.ask == self._asking(who)  # If not, it has dropped whatever slam it held.
            if not judge.leaders and not self._same_clock(who, hub, hub.boot):
                raise MistrialError(f"{who}'s seat has restarted its clock.")
            if not judge.leaders and not in_place:
                raise MistrialError(f"{who}'s seat has lost its place.")
            if in_place and hub.bound.known and report.complete is not None:
                judge.complete(who, hub.moment(report.complete, report.complete))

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
            self.phase, self.waiting_on = "window" if self.called else "facedown", []
        elif self._writer.record.started.keeper:
            if self.phase != "stalled":
                self.phase, self.waiting_on = "stalled", lagging
                self._writer.tell(announcements.stalled(lagging))
        elif self.called:
            for who in lagging:
                judge.holds(who)
        else:
            raise MistrialError(f"No word from the table of {listed(lagging)}.")
