"""A deck in front of the real watcher and reader, with frames from the renderer on a simulated clock."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from vision.cameras import Exposure
from vision.reader import Reader
from vision.render import Rig, render
from vision.watcher import DeckWatcher

RED, WHITE, BLUE = (200, 30, 30), (235, 235, 225), (30, 60, 190)
RIG = Rig.sample(7001)
PERIOD = 1 / 30


@cache
def shared_reader():
    return Reader()


@cache
def grain(shape, noise, count=5):
    rng = np.random.default_rng(1)
    return [np.round(noise * rng.standard_normal(shape, np.float32)).astype(np.int16) for _ in range(count)]


def noisy(frame, noise, index):
    return cv2.add(frame, grain(frame.shape, noise)[index % 5], dtype=cv2.CV_8U)


class CountingReader:
    def __init__(self):
        self.surveys = self.reads = 0

    def survey(self, frame):
        self.surveys += 1
        return shared_reader().survey(frame)

    def read(self, frame):
        self.reads += 1
        return shared_reader().read(frame)

    def embed(self, *view):
        return shared_reader().embed(*view)


class FilmedDeck:
    """Every look goes to `audience`, and whatever that returns is kept in `news`."""

    def __init__(self, rig=RIG, noise=3, reader=None):
        self.rig, self.noise = replace(rig, noise=0), noise
        self.reader = reader or CountingReader()
        self.watcher = DeckWatcher(self.reader)
        self.now, self._frames = 100.0, 0
        self.audience, self.news = lambda look: None, []
        self._bare = self.frame(cover="bare")

    def frame(self, tosses=(), **scene):
        return render(self.rig, tosses, **scene).frame

    def film(self, frames):
        looks = []
        for frame in frames:
            self._frames += 1
            self.now += PERIOD
            looks.append(
                self.watcher.feed(Exposure(noisy(frame, self.noise, self._frames), self.now - 0.01, self.now))
            )
            if news := self.audience(looks[-1]):
                self.news.append(news)
        return looks

    def hold(self, frame, seconds=0.2):
        return self.film([frame] * round(seconds / PERIOD))

    def cover(self, tosses, seconds=0.2, **scene):
        return self.hold(self.frame(tosses, **scene), seconds)

    def lift(self, seconds=0.27):
        return self.hold(self._bare, seconds)
