"""Draws a recording: all of it, and then a close-up of each time that the rim was pressed."""

import bisect
from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from firmware_bridge.errors import BridgeError
from firmware_bridge.events import Booted, Edge, Gesture, Lift, Rattle, Slam, Switch
from firmware_bridge.recording import Recording, time_of
from firmware_bridge.settings import GestureSettings

MOST_CLOSE_UPS = 12
_WIDTH, _ROW, _LEFT, _RIGHT, _LANE = 1200, 170, 90, 24, 36
_BEFORE_S, _AFTER_S = 0.04, 0.12
_INK, _FAINT, _PAPER = "#2b2118", "#ddd2bf", "#fbf7ee"
_LANES = {Switch.CONTACT: ("pressed", "#a63d1f"), Switch.TILT: ("inverted", "#2f6480")}
_MARKS = {Slam: "#a63d1f", Lift: "#3d7a3a", Rattle: "#8a6d1d"}

_Spells = list[tuple[float, float]]


def plot(recording: Recording, settings: GestureSettings, path: Path) -> None:
    gestures = recording.play(settings)
    end = max(0.001, *map(time_of, recording.events))
    spells = {switch: _spells(recording, settings, switch, end) for switch in Switch}
    slams = {gesture.at for gesture in gestures if isinstance(gesture, Slam)}
    others = [at for at in _presses(spells[Switch.CONTACT], settings) if at not in slams]
    close_ups = sorted((sorted(slams) + others)[:MOST_CLOSE_UPS])

    chart = _Chart(1 + (len(close_ups) + 1) // 2, spells, gestures)
    chart.panel(0, (0, _WIDTH), (0, end), f"The whole recording. Slams: {len(slams)}", zero=None)
    for index, at in enumerate(close_ups):
        left = index % 2 * _WIDTH // 2
        title = f"{at:.3f} s: {'a slam' if at in slams else 'no slam'}"
        chart.panel(1 + index // 2, (left, left + _WIDTH // 2), (at - _BEFORE_S, at + _AFTER_S), title, at)
    try:
        chart.image.save(path)
    except (OSError, ValueError) as fault:
        raise BridgeError(f"Cannot write the plot {path} ({fault}). Give a name that ends in .png.") from None


def _spells(recording: Recording, settings: GestureSettings, switch: Switch, end: float) -> _Spells:
    """When the rim was pressed, or the cup inverted."""
    spells: _Spells = []
    since = None
    for event in recording.events:
        if isinstance(event, Booted):
            closed = event.contact if switch is Switch.CONTACT else event.tilt
        elif isinstance(event, Edge) and event.switch is switch:
            closed = event.closed
        else:
            continue
        if since is not None:
            spells.append((since, max(since, event.at)))
        since = event.at if closed is not None and settings.is_active(switch, closed) else None
    return sorted(spells if since is None else [*spells, (since, end)])


def _presses(spells: _Spells, settings: GestureSettings) -> list[float]:
    ends = [float("-inf"), *(end for _, end in spells)]
    quiet = settings.lift_ms / 1000
    return [start for (start, _), before in zip(spells, ends, strict=False) if start - before >= quiet]


class _Chart:
    """The picture, with a panel for each span of time that shows its switches and gestures."""

    def __init__(self, rows: int, spells: dict[Switch, _Spells], gestures: Sequence[Gesture]) -> None:
        self.image = Image.new("RGB", (_WIDTH, rows * _ROW), _PAPER)
        self._draw = ImageDraw.Draw(self.image)
        self._font = ImageFont.load_default(14)
        self._spells, self._gestures = spells, gestures

    def panel(
        self, row: int, across: tuple[int, int], span: tuple[float, float], title: str, zero: float | None
    ) -> None:
        """Times are labelled in milliseconds from `zero`, or without one in seconds."""
        left, right, top = across[0] + _LEFT, across[1] - _RIGHT, row * _ROW + 54
        bottom = top + 2 * _LANE + 8

        def x_of(time: float) -> float:
            return left + (right - left) * min(max((time - span[0]) / (span[1] - span[0]), 0), 1)

        self._text(left, top - 36, title, "lm")
        for tick in range(9):
            time = span[0] + (span[1] - span[0]) * tick / 8
            self._draw.line((x_of(time), top, x_of(time), bottom + 4), _FAINT)
            label = (
                f"{time:.1f} s" if zero is None else f"{round((time - zero) * 1000)}" + " ms" * (tick == 8)
            )
            self._text(x_of(time), bottom + 14, label, "mm")
        for lane, (switch, (name, colour)) in enumerate(_LANES.items()):
            high = top + lane * (_LANE + 8)
            self._text(left - 10, high + _LANE / 2, name, "rm")
            self._draw.line((left, high + _LANE, right, high + _LANE), colour)
            spells = self._spells[switch]
            for start, end in spells[: bisect.bisect(spells, (span[1],))]:
                if end >= span[0]:
                    self._draw.rectangle((x_of(start), high + 4, x_of(end), high + _LANE), colour)
        free_from = 0.0
        for gesture in self._gestures:
            if type(gesture) in _MARKS and span[0] <= gesture.at <= span[1]:
                x, colour = x_of(gesture.at), _MARKS[type(gesture)]
                self._draw.line((x, top - 22, x, top), colour, 2)
                if x >= free_from:
                    self._text(x + 4, top - 14, type(gesture).__name__.lower(), "lm", colour)
                    free_from = x + 42

    def _text(self, x: float, y: float, text: str, anchor: str, colour: str = _INK) -> None:
        self._draw.text((x, y), text, colour, self._font, anchor)
