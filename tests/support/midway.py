"""A real hall, with its journal and its referees, on a simulated clock. Only cups and people are made up."""

import asyncio
import math
from contextlib import ExitStack
from random import Random

from rules.convention import overview
from rules.convention.fact_store import FactStore
from rules.convention.hall import Hall
from rules.convention.organiser import Organiser
from rules.convention.reception import Entrance, Reception
from rules.convention.waits import Waits
from rules.store.store import Store
from rules.wire.in_process import InProcessBroker
from rules.wire.message import Status
from support.table import Saloon

STEP_S = 0.25
TWO_CUPS = {"pi": ["left", "right"]}


class Midway:
    """`with Midway(folder) as hall:` People do as the stage says, unless they are in one of its sets."""

    def __init__(self, folder, tables=None, seed=1, dawdle=1, waits=None):
        self.absent = set()  # The `who` of each who has not come, or has wandered off.
        self.frozen = set()  # Of those who rattle, but never slam.
        self.wrong_cup = set()  # Of those who take the cup of an absent rival.
        self.both_cups = set()  # And of those who rattle their own as well.
        self.doubted = ()
        self.dawdle = dawdle  # Multiplies the time that each deed takes.
        self.random = Random(seed)
        self.waits = waits or Waits()
        self._exits = ExitStack()
        self._runner = self._exits.enter_context(asyncio.Runner())
        self.store = self._exits.enter_context(Store(folder / "journal.db"))
        self.tables = {
            name: _Table(name, hubs, self) for name, hubs in (tables or {"saloon": TWO_CUPS}).items()
        }
        self.do(self._open())

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._exits.close()

    async def _open(self):
        facts = await FactStore.load(self.store)
        self.hall = Hall(self.store, facts, InProcessBroker(), lambda: "http://hall", self.waits, self.random)
        self.organiser = Organiser(self.hall)
        for name, table in self.tables.items():
            await self.hall.add_table(_Referee(table), table.show)
            table.service = self.hall.queue_services[name]
        await self.hall.set_modes(walk_up=True)

    def restart(self):
        """A new process, started with `--walk-up`, that has nothing but the journal."""
        for table in self.tables.values():
            table.restart()
        self.do(self._open())

    def do(self, work):
        return self._runner.get_loop().run_until_complete(work)

    @property
    def decisions(self):
        return self.hall.facts.decisions

    @property
    def scores(self):
        return {it.name: (it.wins, it.duels) for it in self.do(overview.records(self.hall.facts)).leaders}

    def person(self, name):
        return self.decisions.people.named(name)

    def who(self, *names):
        return {self.person(name).who for name in names}

    def join(self, *names, phone=True, at="saloon", code=None):
        """Each has a phone of their own, or the one that is named. With no phone they use the kiosk.

        An entrant gives their own check-in code, unless another is given.
        """
        for name in names:
            device = f"{name}'s phone" if phone is True else phone or None
            own = self.decisions.check_in_codes.get(name.strip() and self.person(name).who, "")
            entrance = Entrance(device, device or "kiosk", 20, own if code is None else code)
            who = self.do(Reception(self.hall).join(at, name, entrance))
        return who

    def draw_bracket(self, *names):
        self.do(self.organiser.draw_bracket(names))

    def step(self):
        self.do(self._advance())
        for table in self.tables.values():
            table.play()
            table.wait(STEP_S)

    async def _advance(self):
        await self.hall.send_matches()
        for table in self.tables.values():
            if table.service.due <= table.now:
                await table.service.advance()

    def run(self, until, most_s=600):
        """Returns how long it took."""
        steps = 0
        while not until():
            assert steps * STEP_S < most_s, f"It never happened. {[it.lobby for it in self.tables.values()]}"
            self.step()
            steps += 1
        return steps * STEP_S

    def wait(self, seconds):
        for _ in range(round(seconds / STEP_S)):
            self.step()


class _Referee:
    """What a queue's service needs of a referee."""

    def __init__(self, table):
        self.table, self._at = table.name, table

    state = property(lambda self: self._at.state)
    seats = property(lambda self: self._at.shown)
    away_s = property(lambda self: self._at.table.away_s(self._at.now))

    def now(self):
        return self._at.now

    async def command(self, command):
        self._at.meanwhile()
        self._at.command(command)
        return self._at.table.duel


class _Table(Saloon):
    """A referee with real cups, and the hands that work them and the phones."""

    def __init__(self, name, hubs, crowd):
        self.name, self.service, self.lobby = name, None, None
        self.meanwhile = lambda: None  # What happens just before each of the service's commands.
        self._crowd, self._plans, self._phones = crowd, {}, {}
        super().__init__(hubs)
        for seat in self.seats:
            self._equip(seat, sensors=("switch", "tilt", "camera"))
        self.wait()

    def show(self, lobby):
        self.lobby = lobby

    def hear(self, message):
        super().hear(message)
        if self.service:
            self.service.hear(message)

    def restart(self):
        self.service = None
        if self.journal:
            self._hold_phones(set())
            super().restart()

    @property
    def queue(self):
        return [visitor.name for visitor in self.lobby.queue]

    @property
    def fighting(self):
        return self.duel and (self.duel.game, *(player.name for player in self.duel.players))

    def told(self, name):
        """What their phone says of how their turn ended."""
        return self.lobby.endings.get(self._crowd.person(name).who)

    def play(self):
        crowd, lobby = self._crowd, self.lobby
        if lobby is None:
            return
        if lobby.between and lobby.match:
            holders, rattlers = self._hands({seat: who for who, seat in lobby.reserved.items()})
            for seat in self.seats:
                if seat.id in rattlers and self._first_time(seat, (lobby.until, "come"), 2, 8):
                    seat.set(rattling=True)
                    self.wait(0.01)
                    crowd.do(self.service.advance())
                    seat.set(rattling=False)
        holders, rattlers = self._hands({it.seat: it.who for it in lobby.up if it.who})
        self._hold_phones({it.seat for it in lobby.up if it.on_phone and it.who not in crowd.absent})
        for seat in (*self.seats, *self._phones.values()):
            if self.duel and seat.ask and seat.id in rattlers:
                self._take_turn(seat, slams=seat.id in holders and holders[seat.id] not in crowd.frozen)

    def _hands(self, told):
        """From who is told to take each seat: who really holds each, and which are rattled."""
        crowd = self._crowd
        holders = {seat: who for seat, who in told.items() if who not in crowd.absent}
        idle = [seat.id for seat in self.seats if seat.id in told and seat.id not in holders]
        for own, who in list(holders.items()):
            if idle and who in crowd.wrong_cup | crowd.both_cups:
                return {idle[0]: who}, {idle[0], own} if who in crowd.both_cups else {idle[0]}
        return holders, set(holders)

    def _take_turn(self, seat, slams):
        crowd, order = self._crowd, seat.order
        if self._first_time(seat, "rattle", *((6, 14) if self.duel.game == "practice" else (3, 7))):
            seat.set(ready=True)
        told = self.duel.bell_rung if order.race else order.due and seat.condition["ready"]
        if told and slams and self._first_time(seat, "slam", 0.2, 0.9):
            seat.slam()
            seat.set(cup_down=True)
        if seat.slammed and order.due and self._first_time(seat, "lift", 1.5, 4):
            dice = crowd.random.randrange(0, 100, 10), crowd.random.randrange(10)
            seat.lift(*(dice if seat in self.seats else ()), doubted=crowd.doubted)

    def _hold_phones(self, wanted):
        for seat in wanted - self._phones.keys():
            name = seat.split("/")[0]
            self._pages = (*self._pages, name)
            self._phones[seat] = self.add_hub(name, ["cup"]).seats["cup"]
            self._equip(self._phones[seat], link="touch", sensors=())
        for seat in self._phones.keys() - wanted:
            hub = self._phones.pop(seat).hub
            self.plugged_in.remove(hub)
            hub.send(Status(online=False, boot=hub.boot))

    def _equip(self, seat, **condition):
        seat.afresh |= {"ready": False, "cup_down": False}
        seat.set(ready=False, **condition)

    def _first_time(self, seat, deed, least, most):
        """True once for each ask, between so many seconds after it is first wanted."""
        key, crowd = (seat.id, seat.ask, deed), self._crowd
        if (
            self._plans.setdefault(key, self.now + crowd.dawdle * crowd.random.uniform(least, most))
            > self.now
        ):
            return False
        self._plans[key] = math.inf
        return True
