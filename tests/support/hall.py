"""Walk-up tables and halls for tests: one on a simulated clock, and visitors for a real one."""

from contextlib import contextmanager
from random import Random

import pytest

from rules.convention import names
from rules.convention.decisions import Decisions
from rules.convention.walk_up import scheduler
from rules.convention.walk_up.queue import QueueState, Visitor
from rules.convention.walk_up.scheduler import Scheduler, TableSnapshot
from rules.referee import facedown
from rules.referee.commands import Start
from rules.wire.hall import DuelResult, Fact, Mark, Mode
from support.console import client
from support.table import Saloon

DAY = "1881-10-26"


def result(winner, loser, draw_ms=None, day=DAY, event="first"):
    won = Mark(**dict(names.person(winner)), won=True, draw_ms=draw_ms)
    return DuelResult(event=event, day=day, marks=(won, Mark(**dict(names.person(loser)), won=False)))


class Midway(Saloon):
    """A referee, two real cups and a scheduler. The players do as they are told, at a human pace."""

    def __init__(self, hubs=None, seed=1, dawdle=1):
        self.absent = set()  # Names of those who have wandered off.
        self.frozen = set()  # And of those who rattle, but never slam.
        self.doubted = ()
        self._dawdle = dawdle  # Multiplies the time that each deed takes.
        self.random = Random(seed)
        self._plans, self._facts = {}, {}
        super().__init__(hubs or {"pi": ["left", "right"]})
        self.scheduler = Scheduler("saloon", QueueState(), Random(seed))
        self.queue_state = self.scheduler.queue_state
        self.decide("saloon", Mode(mode="walk-up"))
        for seat in self.seats:
            seat.set(sensors=("switch", "tilt", "camera"), ready=False)
            seat.afresh |= {"ready": False, "cup_down": False}
        self.wait()

    def decide(self, key, body):
        self._facts[body.kind, key] = Fact(key=key, seq=1, stamp=1, body=body)
        self.decisions = Decisions(self._facts.values())

    def join(self, *people, phones=True):
        for name in people:
            self.queue_state.join(
                Visitor(**dict(names.person(name)), ticket=name if phones else None, source=name), 1
            )

    @property
    def queue(self):
        return [visitor.name for visitor in self.queue_state.queue]

    @property
    def fighting(self):
        return self.duel and (self.duel.game, *(player.name for player in self.duel.players))

    def decide_next(self):
        away_s = self.table.away_s(self.now)
        return self.scheduler.step(
            TableSnapshot(self.now, DAY, self.duel, self.shown, self.decisions, away_s)
        )

    def run(self, until, most_s=600):
        """Returns how long it took."""
        began = self.now
        while not until():
            assert self.now - began < most_s, f"It never happened. {self.queue_state}"
            action = self.decide_next()
            if isinstance(action, tuple):
                self.decide(*action)
            elif action:
                self.command(action)
                if isinstance(action, Start):
                    self.queue_state.matchup.duel = self.duel.id
            self._play()
            self.wait(0.25)
        return self.now - began

    def _play(self):
        names_at = {player.seat: player.name for player in self.duel.players} if self.duel else {}
        for seat in self.seats:
            name, order = names_at.get(seat.id), seat.order
            if name is None or name in self.absent or not seat.ask:
                continue
            newcomer = self.duel.game == "practice"
            if self._first_time(seat, "rattle", *((6, 14) if newcomer else (3, 7))):
                seat.set(ready=True)
            told = self.duel.bell_rung if order.race else order.due and seat.condition["ready"]
            if told and name not in self.frozen and self._first_time(seat, "slam", 0.2, 0.9):
                seat.slam()
                seat.set(cup_down=True)
            if seat.slammed and order.due and self._first_time(seat, "lift", 1.5, 4):
                seat.lift(self.random.randrange(0, 100, 10), self.random.randrange(10), doubted=self.doubted)

    def _first_time(self, seat, deed, least, most=0):
        """True once for each ask, between so many seconds after it is first wanted."""
        key = seat.id, seat.ask, deed
        if self._plans.setdefault(key, self.now + self._dawdle * self.random.uniform(least, most)) > self.now:
            return False
        self._plans[key] = float("inf")
        return True


@pytest.fixture
def brisk(monkeypatch):
    """Takes the waiting out of a real table."""
    monkeypatch.setattr(facedown, "BELL_S", (0.3, 0.3))
    monkeypatch.setattr(scheduler, "REST_S", {"practice": 0, "duel": 0.4})
    monkeypatch.setattr(scheduler, "BREATHER_S", 0)


@contextmanager
def visitor(venue, name=None):
    """A phone that has scanned the code and, given a name, joined."""
    with client(venue, f"{venue.stage_url}queue") as phone:
        if name is not None:
            phone.post("queue/place", json={"name": name}).raise_for_status()
        yield phone
