"""A camera that films whatever pictures are laid before it."""

import time
from collections import deque

from hub.sim.clock import DriftingClock, true_time
from vision.cameras import Exposure
from vision.dice import Frame

EXPOSURE_S = 0.012
READOUT_S = 0.010


class SimCamera:
    """Gives frames at a real camera's pace, stamped by its hub's clock."""

    def __init__(self, frame: Frame, clock: DriftingClock, fps: float) -> None:
        self._frame = frame
        self._clock = clock
        self._period = 1 / fps
        self._exposed = true_time()
        self._coming: deque[tuple[float, Frame]] = deque()

    def show(self, frame: Frame, at: float) -> None:
        """From this true time on, which must lie ahead, and after any given before."""
        self._coming.append((at, frame))

    def read(self) -> Exposure:
        """Like a real camera, it drops the frames that nobody came for."""
        missed = (true_time() - READOUT_S - self._exposed) // self._period
        self._exposed += max(1, missed) * self._period
        time.sleep(max(0.0, self._exposed + READOUT_S - true_time()))
        while self._coming and self._coming[0][0] <= self._exposed - EXPOSURE_S / 2:
            _, self._frame = self._coming.popleft()
        return Exposure(
            self._frame, self._clock.at(self._exposed - EXPOSURE_S), self._clock.at(self._exposed)
        )

    def close(self) -> None:
        """There is no device to let go of."""
