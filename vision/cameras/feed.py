"""The thread that keeps a camera's frames coming."""

import contextlib
import logging
import threading
from collections.abc import Callable
from typing import Self

from vision.cameras.camera import Camera, Exposure
from vision.errors import VisionError

_log = logging.getLogger(__name__)
_LONGEST_READ = 4.0


class CameraFeed:
    """Grabs without pause, so that no frame goes stale in the driver, and reopens a camera that fails.

    Both callbacks run on the feed's thread. `on_fault` gets a message once when frames stop, and None
    when they start again.
    """

    def __init__(
        self,
        opener: Callable[[], Camera],
        on_exposure: Callable[[Exposure], object],
        on_fault: Callable[[str | None], object],
        retry_s: float = 0.5,
    ) -> None:
        self._opener = opener
        self._on_exposure = on_exposure
        self._on_fault = on_fault
        self._retry_s = retry_s
        self._faulty = False
        self._closing = threading.Event()
        self._thread: threading.Thread | None = None

    def start(self) -> None:
        """Raises CameraError if the camera is not there to begin with."""
        self._thread = threading.Thread(target=self._run, args=(self._opener(),), name="camera", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        if self._thread:
            self._thread.join(_LONGEST_READ)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self, camera: Camera | None) -> None:
        while True:
            try:
                with contextlib.closing(camera or self._opener()) as opened:
                    self._stream(opened)
            except Exception as fault:  # noqa: BLE001  A dead thread would look like a deck where nothing happens.
                self._report(fault)
            camera = None
            if self._closing.wait(self._retry_s):
                return

    def _stream(self, camera: Camera) -> None:
        while not self._closing.is_set():
            self._on_exposure(camera.read())
            if self._faulty:
                self._faulty = False
                self._on_fault(None)

    def _report(self, fault: Exception) -> None:
        if self._faulty or self._closing.is_set():
            return
        self._faulty = True
        if isinstance(fault, VisionError):
            self._on_fault(str(fault))
        else:
            _log.error("A frame could not be handled", exc_info=fault)
            self._on_fault(f"The camera failed ({type(fault).__name__}). The hub's log says more.")
