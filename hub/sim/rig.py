"""A simulated hub's pins, cameras and clock, and a hand for each of its cups."""

import asyncio
from collections.abc import Sequence
from itertools import cycle, islice
from random import Random

from firmware_bridge import GpioSettings
from hub.seat.daemon import Hardware
from hub.settings import SeatSettings
from hub.sim import dice, motions
from hub.sim.camera import SimCamera
from hub.sim.clock import DriftingClock, true_time
from hub.sim.motions import Motion
from hub.sim.switches import MockSwitches
from rules.games.asks import Die
from vision.cameras import CameraSettings
from vision.render import Rig, render

# A cup is turned over for up to this long before it lands.
SWING_S = 0.26
# Pins and cameras are told of a motion at least this long before it starts.
NOTICE_S = 0.01
# Dice go on moving under a cup that has landed, for a few steps of about a frame each.
TUMBLE_STEPS, TUMBLE_STEP_S = (2, 7), 1 / 30
# Nobody lifts a slammed cup sooner. One that left at once would only have tapped the deck, which is no slam.
STAYS_DOWN_S = 0.25


class Hand:
    """Moves one cup. Its times are true ones, and each motion waits for the last to end."""

    def __init__(self, seat: SeatSettings, switches: MockSwitches, clock: DriftingClock, seed: int) -> None:
        assert isinstance(seat.cup, GpioSettings)
        self._cup = seat.cup
        self._switches = switches
        self._clock = clock
        self._rng = Random(seed)
        self._rig = Rig.sample(seed)
        self._bare = render(self._rig, cover="bare").frame
        self.camera = SimCamera(self._bare, clock, seat.camera.fps) if seat.camera else None
        self.free_at = 0.0
        self.down = False

    async def roll(self, asked: Sequence[Die], rng: Random) -> dice.Cupful:
        return await asyncio.to_thread(dice.roll, self._rig, asked, rng)

    def rattle(self, brisk: bool = True) -> None:
        self._move(motions.rattle(self._rng, brisk))

    def feint(self) -> None:
        self._move(motions.feint(self._rng))

    def slam(self, cupful: dice.Cupful, at: float = 0.0) -> float:
        """Returns when the rim first touches, which is `at` unless the hand cannot be there by then."""
        at = self._move(motions.slam(self._rng), at)
        if self.camera:
            steps = self._rng.randint(*TUMBLE_STEPS)
            for step, frame in enumerate((*islice(cycle(cupful.tumbling), steps), cupful.frame)):
                self.camera.show(frame, at + step * TUMBLE_STEP_S)
        self.down, self.free_at = True, max(self.free_at, at + STAYS_DOWN_S)
        return at

    def lift(self) -> float:
        at = self._move(motions.lift(self._rng))
        if self.camera:
            self.camera.show(self._bare, at)
        self.down = False
        return at

    def _move(self, motion: Motion, at: float = 0.0) -> float:
        at = max(at, max(self.free_at, true_time()) + NOTICE_S - motion.start)
        self._switches.play(self._cup, motion.at(self._clock.at(at)))
        self.free_at = at + motion.end
        return at


class SimRig:
    def __init__(self, names: Sequence[str], rng: Random, cameras: bool = True) -> None:
        self.seats = tuple(_seat(name, place, cameras) for place, name in enumerate(names))
        self.clock = DriftingClock.sample(rng)
        switches = MockSwitches(self.clock)
        self.hands = {seat.name: Hand(seat, switches, self.clock, rng.getrandbits(32)) for seat in self.seats}
        self.hardware = Hardware(self.clock, switches.pin_factory, self._open_camera)

    def _open_camera(self, settings: CameraSettings) -> SimCamera:
        camera = self.hands[settings.device].camera
        assert camera
        return camera


def _seat(name: str, place: int, camera: bool) -> SeatSettings:
    pin = 4 + 3 * place
    return SeatSettings(
        name=name,
        cup=GpioSettings(contact_pin=pin, tilt_pin=pin + 1, lamp_pin=pin + 2),
        camera=CameraSettings(device=name) if camera else None,
        trust_standard_dice=True,
    )
