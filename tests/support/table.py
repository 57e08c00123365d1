"""A referee with scripted hubs on a simulated clock, driven in the table's own words."""

import heapq
import itertools
import math
from contextlib import asynccontextmanager
from random import Random

from rules.games.rolls.names import ROLL_GAMES
from rules.ids import fresh_id
from rules.referee.commands import Start
from rules.referee.settings import USUAL_LIMITS, RefereeSettings
from rules.referee.table import Table
from rules.wire.connection import Connection, now
from rules.wire.message import Status, decode
from rules.wire.public import Announcement, Player, Rolls, Seats, State
from rules.wire.seats import TO_HUB, Order, Probe, Pulse, ReadDie, Reveal, SeatReport, Slam
from rules.wire.topics import Topics

PEACEMAKER = {"action": "single", "size": "pistol", "damage": "1d10+2", "range_yards": 15, "malfunction": 100}


def fighter(name, **changes):
    return {"name": name, "dex": 12, "siz": 13, "hp": 12, "skill": 50, "gun": PEACEMAKER} | changes


def showdown(*fighters, **changes):
    fighters = fighters or (fighter("Gary", dex=14, skill=65), fighter("Ed"))
    return {"fighters": list(fighters), "after_round": "stop"} | changes


class ScriptedSeat:
    def __init__(self, hub, name):
        self.hub, self.name = hub, name
        self.id = f"{hub.name}/{name}"
        self.order = None
        self.slammed = None
        self.condition = {"link": "gpio", "sensors": ("switch", "camera"), "ready": True}
        self.afresh = {"dice": "none", "spoilt_by": None}  # What each new ask puts back.

    @property
    def ask(self):
        return self.order and self.order.ask

    def take(self, order):
        if order.ask != self.ask:
            self.slammed = None
            self.condition |= self.afresh
        self.order = order

    def report(self):
        held = {"referee": self.order.referee, "serial": self.order.serial} if self.order else {}
        complete = self.hub.clock() if self.slammed is None else self.slammed
        return SeatReport(seat=self.name, ask=self.ask, complete=complete, **held, **self.condition)

    def set(self, **condition):
        self.condition |= condition
        self.hub.pulse()

    def slam(self, at=None):
        self.slammed = self.hub.clock() if at is None else at
        return self._send(Slam, earliest=self.slammed, latest=self.slammed, timed_by="switch")

    def lift(self, *values, doubted=(), **more):
        dice = [ReadDie(value=it, doubt="unsure" if n in doubted else None) for n, it in enumerate(values)]
        return self._send(Reveal, dice=dice, **more)

    def _send(self, kind, **fields):
        event = kind(boot=self.hub.boot, seq=next(self.hub.sequence), seat=self.name, ask=self.ask, **fields)
        self.hub.send(event)
        return event


class ScriptedHub:
    """Speaks a hub's side of the protocol through `send`, on the clock that it is given."""

    def __init__(self, name, seats, clock, send):
        self.name, self.clock, self.send = name, clock, send
        self.seats = {seat: ScriptedSeat(self, seat) for seat in seats}
        self.acked = []
        self.refused = False
        self.reboot()

    def reboot(self):
        self.boot, self.sequence = fresh_id(), itertools.count()
        for seat in self.seats.values():
            seat.order = seat.slammed = None

    def pulse(self, **echo):
        reports = [seat.report() for seat in self.seats.values()]
        self.send(Pulse(boot=self.boot, clock=self.clock(), seats=reports, **echo))

    def receive(self, message):
        if isinstance(message, Probe):
            self.refused = self.boot in message.refused
            self.pulse(probe=message.sent, referee=message.referee)
        elif isinstance(message, Order) and message.seat in self.seats:
            self.seats[message.seat].take(message)
            self.pulse()
        elif message.channel == "ack":
            self.acked.append(message.seq)


@asynccontextmanager
async def connected_hub(broker, table, name, seats, obey=ScriptedHub.receive):
    """A scripted hub on a real broker. `obey(hub, message)` gets whatever the referee sends."""
    topics = Topics(table)

    def send(message):
        connection.publish(topics.from_hub(name, message.channel), message)

    def receive(topic, payload, _):
        obey(hub, decode(TO_HUB, topic.rpartition("/")[2], payload))

    hub = ScriptedHub(name, seats, now, send)
    status = topics.from_hub(name, Status.channel), hub.boot
    connection = Connection(broker, [topics.to_hub(name, "+")], receive, status=status)
    async with connection:
        yield hub


class Saloon:
    """Gary sits at west/red and Ed at east/blue, unless `hubs` says otherwise."""

    def __init__(self, hubs=None, pages=(), limits=USUAL_LIMITS, **settings):
        self.now, self.limits = 100.0, limits
        self.settings = RefereeSettings(**settings)
        self.table = Table("saloon", self.settings, Random(1), self.limits)
        self.journal, self.said, self.lessons, self.pictures = [], [], [], {}
        self.state, self.shown = None, Seats(seats=())
        self.rolls, self.hidden_rolls, self.published = (), (), []
        self.listening = True
        self._pages = pages
        self._queue, self._order = [], itertools.count()
        hubs = hubs or {"west": ["red"], "east": ["blue"]}
        self.delay = dict.fromkeys(hubs, 0.002)  # Each way. Infinite for a cut link.
        self.hubs = {name: self._hub(name, seats, n) for n, (name, seats) in enumerate(hubs.items())}
        self.plugged_in = list(self.hubs.values())
        self.seats = [seat for hub in self.hubs.values() for seat in hub.seats.values()]
        self.greet()

    def _hub(self, name, seats, number):
        def send(message):
            self._later(name, lambda: self.table.hear(name, message, self.now, page=name in self._pages))

        return ScriptedHub(name, seats, lambda: self.now * (1 + 40e-6 * (-1) ** number) + 777 * number, send)

    def add_hub(self, name, seats):
        """Its name may be taken. It says that it is online only once."""
        self.delay.setdefault(name, 0.002)
        self.plugged_in.append(hub := self._hub(name, seats, len(self.plugged_in)))
        hub.send(Status(online=True, boot=hub.boot))
        return hub

    def _deliver(self, name, message):
        for hub in self.plugged_in:
            if hub.name == name:
                hub.receive(message)

    def greet(self):
        for hub in self.hubs.values():
            hub.send(Status(online=True, boot=hub.boot))
        self.wait(0.3)

    def _later(self, hub, action):
        heapq.heappush(self._queue, (self.now + self.delay[hub], next(self._order), action))

    def _tick(self):
        effects = self.table.tick(self.now, self.listening)
        self.journal += effects.entries
        self.lessons += effects.lessons
        self.pictures |= effects.pictures
        for name, message in effects.probes + effects.to_hubs:
            self._later(name, lambda name=name, message=message: self._deliver(name, message))
        for message in effects.public:
            self.hear(message)
        for message in effects.hidden:
            self.hidden_rolls = message.rolls

    def hear(self, message):
        self.published.append(message)
        if isinstance(message, Announcement):
            self.said.append(message)
        elif isinstance(message, State):
            self.state = message
        elif isinstance(message, Rolls):
            self.rolls = message.rolls
        else:
            self.shown = message

    def wait(self, seconds=0.3):
        end = self.now + seconds
        while True:
            arrives = self._queue[0][0] if self._queue else math.inf
            if (soonest := min(arrives, self.table.deadline)) > end:
                break
            self.now = max(self.now, soonest)
            if arrives <= self.now:
                heapq.heappop(self._queue)[2]()
            self._tick()
        self.now = end

    def stall(self, seconds):
        """The referee's process is stopped, and then finds whatever was on its way."""
        self.now += seconds
        self.wait(0.05)

    def command(self, command):
        concerned = self.table.obey(command, self.now)
        self._tick()
        self.wait(0.05)
        return concerned

    def start(self, setup=None, players=None, game="draw", each=None, **options):
        setup = setup or showdown()
        if players is None:
            pairs = zip(setup["fighters"], self.seats, strict=False)
            players = [Player(name=it["name"], seat=seat.id, **each or {}) for it, seat in pairs]
        self.command(Start(game=game, setup=setup, players=players, **options))
        return self.seats

    def outdraw(self, first, second, gap=0.05):
        first.slam()
        self.wait(gap)
        second.slam()
        self.wait()

    def restart(self):
        """A new referee, with nothing but the journal."""
        self.table = Table("saloon", self.settings, Random(2), self.limits)
        games = {duel: entry.game for duel, place, entry in self.journal if place == 0}
        rolls = [duel for duel, game in games.items() if game in ROLL_GAMES]
        for resumed in [duel for duel in games if duel not in rolls][-1:] + rolls:
            self.table.resume(resumed, [entry for duel, _, entry in self.journal if duel == resumed])
        self.greet()

    @property
    def duel(self):
        return self.state.duel

    @property
    def faults(self):
        return {seat.id: seat.faults for seat in self.shown.seats if seat.faults}

    def heard(self, kind):
        return [announcement for announcement in self.said if announcement.kind == kind]
