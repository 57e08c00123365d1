"""A table under the real tray and reader, with frames from the renderer on a simulated clock."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from support.decks import PERIOD, RED, WHITE, noisy, shared_reader
from vision.cameras import Exposure
from vision.render import Rig, Toss, render, scenery
from vision.tray import Tray

TABLE = Rig(seed=3, table=True, cup_radius_mm=75, noise=0, depth_mm=300)


def pair(tens, units, x=0, y=0):
    """Percentile dice, that many millimetres from the middle of the table."""
    return Toss("d100", tens, RED, at=(x - 16, y - 5), turn=1), Toss(
        "d10", units, WHITE, at=(x + 16, y + 5), turn=2
    )


@cache
def table(*tosses):
    return render(TABLE, tosses, cover="bare").frame


def with_hand(frame, x=0, y=0):
    return scenery.hand(frame.copy(), TABLE, np.array([x, y], float), 0, np.random.default_rng(4))


def from_elsewhere(frame, step):
    """As a camera that drifts in somebody's hand sees it."""
    move = cv2.getRotationMatrix2D((320, 240), 0.8 * step, 1 - 0.003 * step)
    move[:, 2] += 30 * np.sin(step / 6), 20 * np.sin(step / 4)
    return cv2.warpAffine(frame, move, (640, 480), borderMode=cv2.BORDER_REPLICATE)


def clip(path, *scenes):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 20, (640, 480))
    for frame in scenes:
        for _ in range(10):
            writer.write(frame)
    writer.release()
    return path


def jpeg(frame):
    return cv2.imencode(".jpg", frame)[1].tobytes()


class CountingPictureReader:
    def __init__(self):
        self.reads, self.doubtful = 0, False

    def read_picture(self, *picture, **how):
        self.reads += 1
        readout = shared_reader().read_picture(*picture, **how)
        dice = (replace(die, sure=die.sure and not self.doubtful) for die in readout.dice)
        return replace(readout, dice=tuple(dice))


class FilmedTray:
    """`wanted` goes with every frame, and `report` is the tray's latest."""

    def __init__(self):
        self.reader = CountingPictureReader()
        self.tray, self.wanted, self.report = Tray(self.reader), [], None
        self.now, self._frames = 100.0, 0

    def film(self, frames):
        for frame in frames:
            self._frames += 1
            self.now += PERIOD
            exposure = Exposure(noisy(frame, 2, self._frames), self.now - 0.01, self.now)
            self.report = self.tray.feed(exposure, self.wanted)

    def hold(self, frame, seconds=0.3):
        self.film([frame] * round(seconds / PERIOD))

    def values(self, throw="throw"):
        """Each die's value or, where there is one, its doubt."""
        reading = self.report.throws[throw].reading
        return reading and [die.doubt or die.value for die in reading.dice]
