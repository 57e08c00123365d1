"""One seat on a simulated clock. Switches move as modelled, and the deck shows what the test lays on it."""

import bisect
import math
from dataclasses import replace
from functools import cache
from random import Random

from firmware_bridge import Booted, Complete, CupProbe, Edge, GpioSettings, Switch, UsbSettings
from hub.seat.group import SeatGroup
from hub.settings import SeatSettings
from hub.sim import motions
from rules.games.asks import PERCENTILE
from rules.wire.seats import Order, Probe, Pulse, Reveal, Slam
from vision.cameras import CameraSettings
from vision.render import Rig, Toss, render
from vision.watcher import Observation, Settled

FRAME_S = 1 / 30
EXPOSURE_S = 0.012
STEP_S = 0.005
SETTLE_S = 0.1
CUP_AHEAD_S = 777.0  # How far a Pico's clock is from its hub's.
LINK_S = 0.001


@cache
def dice(roll=47, seed=0, pose="flat", spare=0):
    """A percentile roll as it lies under the cup."""
    tosses = [
        Toss("d100", 90 - roll // 10 * 10, pose=pose),
        Toss("d10", 9 - roll % 10),
        *[Toss("d10", 3)] * spare,
    ]
    shot = render(Rig.sample(0), tosses, seed=seed)
    return Settled(tuple(shot.dice), shot.deck, shot.frame, 0.0)


def seat_settings(name="red", switch=True, tilt=True, camera=True, usb=False, trusting=True):
    cup = UsbSettings(id=name) if usb else GpioSettings(contact_pin=4, tilt_pin=5 if tilt else None)
    return SeatSettings(
        name=name,
        cup=cup if switch else None,
        camera=CameraSettings(device="usb:0") if camera else None,
        trust_standard_dice=trusting,
    )


class Bench:
    """It checks on every pulse that the seat's promises are never taken back or broken."""

    def __init__(self, seed=0, **sensors):
        self.rng = Random(seed)
        self.now = 100.0
        self.settings = seat_settings(**sensors)
        self.group = SeatGroup([self.settings], "boot", self.now)
        self.sent = []
        self.filming = self.settings.camera is not None
        self.linked = self.settings.cup is not None
        self.clear = True  # Whether the camera is sure of what covers the deck.
        self.cup_shaped = False  # Whether something that the reader takes for no cup hides the ceiling.
        self.dead = set()  # Switches whose edges never come.
        self._tilt = sensors.get("tilt", True)
        self._ahead = CUP_AHEAD_S if sensors.get("usb") else 0.0
        self._edges = []
        self._scenes = [(-math.inf, "bare", None)]
        self._next_frame = self.now + self.rng.uniform(0, FRAME_S)
        self.promised = {}
        self._order = Order(referee="ref", serial=0, seat="red")
        if self.linked:
            self.boot_cup()
        self.run(0.2)

    def boot_cup(self, contact=False):
        self.feel(Booted("cup", self.now + self._ahead, contact, contact if self._tilt else None))

    def tell(self, message):
        return self._keep(self.group.receive(message, self.now))

    def feel(self, event):
        self._keep(self.group.hear_cup("red", event, self.now))

    def lose_camera(self):
        self.filming = False
        self._keep(self.group.lose_camera("red", "The camera is unplugged.", self.now))

    def order(self, **terms):
        self._order = self._order.model_copy(update={"serial": self._order.serial + 1, **terms})
        return self.tell(self._order)

    def ask(self, ask="draw", race=True, due=False):
        self.order(duel="duel", ask=ask, race=race, due=due, dice=PERCENTILE)

    def arm(self, **terms):
        self.ask(**terms)
        self.do(motions.rattle)
        self.run(0.2)
        assert self.report.ready
        return self

    def start(self, model):
        """Begins a motion, and returns the time of its zero."""
        motion = model(self.rng)
        zero = self.now + STEP_S - motion.start
        self._edges += motion.at(zero).edges
        self._edges.sort(key=lambda edge: edge.at)
        self._ends = zero + motion.end
        return zero

    def do(self, model):
        zero = self.start(model)
        self.run(self._ends - self.now + 0.05)
        return zero

    def show(self, cover, at=None, holding=None):
        at = self.now if at is None else at
        bisect.insort(
            self._scenes, (at, cover, holding and replace(holding, since=at + SETTLE_S)), key=lambda it: it[0]
        )

    def slam(self, holding=None, model=motions.slam, wait=0.8):
        landed = self.start(model)
        self.show("cup", landed, holding or dice())
        self.run(landed + wait - self.now)
        return landed

    def lift(self):
        self.show("bare", self.start(motions.lift))
        self.run(0.6)

    def run(self, seconds):
        until = self.now + seconds
        while self.now < until:
            self.now += STEP_S
            if self.linked:
                self._report_cup()
            if self._next_frame <= self.now:
                self._film(self._next_frame)
                self._next_frame += FRAME_S
            self._keep(self.group.tick(self.now))

    def _report_cup(self):
        if self._ahead:
            self.feel(CupProbe(self.now - LINK_S, self.now - LINK_S / 3 + self._ahead, self.now))
        while self._edges and self._edges[0].at <= self.now:
            edge = self._edges.pop(0)
            if edge.switch not in self.dead and (self._tilt or edge.switch is Switch.CONTACT):
                self.feel(Edge(edge.switch, edge.closed, edge.at + self._ahead))
        self.feel(Complete(self.now + self._ahead))

    def _film(self, latest):
        _, cover, settled = next(it for it in reversed(self._scenes) if it[0] <= latest - EXPOSURE_S / 2)
        if self.filming:
            settled = settled if settled and settled.since < latest else None
            look = Observation(latest - EXPOSURE_S, latest, cover, settled, self.clear, self.cup_shaped)
            self._keep(self.group.see("red", look, self.now))

    def _keep(self, outputs):
        self.sent += outputs
        for output in outputs:
            if isinstance(output, Slam):
                assert output.earliest >= self.promised.get(output.ask, -math.inf)
            elif isinstance(output, Pulse) and (report := output.seats[0]).complete is not None:
                assert report.complete >= self.promised.get(report.ask, -math.inf)
                self.promised[report.ask] = report.complete
        return outputs

    def _events(self, kind):
        return list({it.seq: it for it in self.sent if isinstance(it, kind)}.values())

    @property
    def slams(self):
        return self._events(Slam)

    @property
    def reveals(self):
        return self._events(Reveal)

    @property
    def report(self):
        return self.tell(Probe(sent=0, referee="ref"))[-1].seats[0]
