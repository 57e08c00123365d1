"""Turns a driver's frame stamp into a span that must hold the exposure."""

from collections import deque


class ExposureTimer:
    """Bounds each frame's exposure, on the monotonic clock.

    Drivers stamp the start of the first row's exposure, or the start of its transfer, and do not say which,
    so the span covers both. A stamp is believed only if it fits what we saw ourselves: a buffer is filled
    after we hand it to the driver, and before we get it back.
    """

    def __init__(self, buffers: int, started: float, delay: float = 0.0) -> None:
        self._handed_over = deque([started] * buffers, maxlen=buffers)
        self._delay = delay

    def span(
        self, stamp: float | None, arrived: float, exposure: float, period: float
    ) -> tuple[float, float]:
        """Call once for each frame, in order, before its buffer goes back to the driver."""
        lead = exposure + self._delay
        empty_at = self._handed_over[0]
        self._handed_over.append(arrived)
        if stamp is not None and empty_at - lead <= stamp <= arrived:
            return stamp - lead, min(arrived, stamp + exposure + period)
        return empty_at - lead, arrived
