"""How a cup's switches move in a player's hand: seeded models, with the default polarities.

Nobody has measured a real cup yet. The rim bounces as published for small switches: 1.6 ms on average,
with rare closings of 11 ms and openings of 157 ms. The ball obeys any push harder than gravity, so it
reads wrong while the cup is shaken or driven down, and it chatters for 10 to 100 ms after a blow.

Every motion starts upright with the rim free, except `lift`.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from firmware_bridge import Complete, Edge, Switch

MS = 0.001


@dataclass(frozen=True, slots=True)
class Motion:
    """Edges in order of time. Each model says which moment its zero is."""

    edges: tuple[Edge, ...]
    start: float
    end: float

    def at(self, time: float) -> "Motion":
        """The same motion, with its zero moved to `time`."""
        edges = tuple(Edge(edge.switch, edge.closed, edge.at + time) for edge in self.edges)
        return Motion(edges, self.start + time, self.end + time)


def events(motion: Motion, until: float, step: float = 0.005) -> Iterator[Edge | Complete]:
    """What a cup on a perfect link would say, reporting every `step`, for use with no threads."""
    report = motion.start
    for edge in motion.edges:
        if edge.at > until:
            break
        while (report := report + step) < edge.at:
            yield Complete(report)
        report -= step
        yield edge
    while (report := report + step) < until:
        yield Complete(report)
    yield Complete(until)


class _Track:
    """One switch, written from first edge to last."""

    def __init__(self, switch: Switch, rng: Random, closed: bool = False) -> None:
        self.edges: list[Edge] = []
        self._switch, self._rng, self._closed = switch, rng, closed

    def move(self, at: float, closed: bool, chatter: float = 0.0, longest: float = 0.8 * MS) -> float:
        """Goes to `closed` at `at`, flutters for `chatter` in spells up to `longest`. Returns its end."""
        time = max(at, self.edges[-1].at + 0.05 * MS) if self.edges else at
        rest = time + chatter
        self._set(time, closed)
        while (later := time + self._rng.uniform(0.1, 1) * longest) < rest:
            time = later
            self._set(time, not self._closed)
        self._set(rest, closed)
        return rest

    def blip(self, at: float, length: float) -> float:
        return self.move(self.move(at, True, min(length, _bounce(self._rng)) / 2) + length / 2, False)

    def _set(self, at: float, closed: bool) -> None:
        if closed != self._closed:
            self._closed = closed
            self.edges.append(Edge(self._switch, closed, at))


def _tracks(rng: Random, closed: bool = False) -> tuple[_Track, _Track]:
    return _Track(Switch.CONTACT, rng, closed), _Track(Switch.TILT, rng, closed)


def _motion(*tracks: _Track) -> Motion:
    edges = sorted((edge for track in tracks for edge in track.edges), key=lambda edge: edge.at)
    return Motion(tuple(edges), min(edges[0].at, 0.0), max(edges[-1].at, 0.0))


def _bounce(rng: Random) -> float:
    return 11 * MS if rng.random() < 0.05 else min(rng.expovariate(1 / 1.6), 6.2) * MS


def _let_go(rng: Random, rim: _Track, at: float) -> float:
    if rng.random() < 0.05:
        return rim.move(at, False, rng.uniform(20, 157) * MS, longest=10 * MS)
    return rim.move(at, False, _bounce(rng))


def _roll(rng: Random, ball: _Track, at: float, inverted: bool) -> float:
    return ball.move(at, inverted, rng.uniform(0, 10) * MS, longest=3 * MS)


def _jolt(rng: Random, ball: _Track, at: float, inverted: bool) -> float:
    chatter = min(max(rng.lognormvariate(math.log(25), 0.6), 10), 100) * MS
    return ball.move(at + rng.uniform(1, 8) * MS, inverted, chatter, longest=4 * MS)


def _shake(rng: Random, ball: _Track, start: float, swings: int, hertz: float) -> list[float]:
    """Returns when each swing ends."""
    ends = []
    for swing in range(swings):
        thrown = start + (swing + rng.uniform(0, 0.1)) / hertz
        _roll(rng, ball, thrown, True)
        ends.append(_roll(rng, ball, thrown + rng.uniform(0.28, 0.45) / hertz, False))
    return ends


def _turn_over(rng: Random, ball: _Track) -> None:
    """Flips the cup before time zero, and mostly drives it down hard enough to lift the ball."""
    _roll(rng, ball, -rng.uniform(110, 250) * MS, True)
    if rng.random() < 0.85:
        _roll(rng, ball, -rng.uniform(30, 90) * MS, False)


def rattle(rng: Random, brisk: bool = False) -> Motion:
    """Shaken from time zero, with the dice knocking the rim's switches. A brisk one lasts under 0.4 s."""
    rim, ball = _tracks(rng)
    swings, hertz = (3, rng.uniform(7, 8)) if brisk else (rng.randint(4, 8), rng.uniform(3, 6))
    for end in _shake(rng, ball, 0.0, swings, hertz):
        if rng.random() < 0.3:
            rim.blip(max(0.0, end - rng.uniform(0, 60) * MS), rng.uniform(0.1, 4) * MS)
    return _motion(rim, ball)


def feint(rng: Random) -> Motion:
    """Flipped, driven down and checked, maybe grazing the deck, then righted. Zero is its start."""
    rim, ball = _tracks(rng)
    _turn_over(rng, ball)
    _jolt(rng, ball, 0.0, True)
    if rng.random() < 0.4:
        rim.blip(0.0, rng.uniform(1, 20) * MS)
    _roll(rng, ball, rng.uniform(120, 400) * MS, False)
    motion = _motion(rim, ball)
    return motion.at(-motion.start)


def thump(rng: Random) -> Motion:
    """The cup's base banged on the table, hard enough to trip the rim. Zero is its start."""
    rim, ball = _tracks(rng)
    _roll(rng, ball, 0.0, True)
    blow = rng.uniform(30, 90) * MS
    _jolt(rng, ball, blow, False)
    for _ in range(rng.randint(0, 3)):
        blow = rim.blip(blow, rng.uniform(0.2, 6) * MS) + rng.uniform(2, 25) * MS
    return _motion(rim, ball)


def palm(rng: Random) -> Motion:
    """A hand laid on the upright cup at time zero, maybe for a shake, then taken away."""
    rim, ball = _tracks(rng)
    rim.move(0.0, True, _bounce(rng))
    time = 0.0
    for _ in range(rng.randint(0, 3)):  # The slap can toss the ball against its contacts.
        time = ball.blip(time + rng.uniform(5, 30) * MS, rng.uniform(0.1, 3) * MS)
    time = rng.uniform(0.15, 0.5)
    if rng.random() < 0.5:
        time = _shake(rng, ball, time, rng.randint(2, 6), rng.uniform(3, 6))[-1]
    _let_go(rng, rim, time + rng.uniform(0.05, 0.5))
    return _motion(rim, ball)


def palm_mid_rattle(rng: Random) -> Motion:
    """A hand clapped at time zero on a cup that is being shaken. Switches can take this for a slam."""
    rim, ball = _tracks(rng)
    hertz = rng.uniform(3, 6)
    end = _shake(rng, ball, -rng.uniform(1, 2) / hertz, rng.randint(4, 6), hertz)[-1]
    rim.move(0.0, True, _bounce(rng))
    _let_go(rng, rim, end + rng.uniform(0.05, 0.3))
    return _motion(rim, ball)


def set_down(rng: Random) -> Motion:
    """Turned over and rested, at time zero, on a thigh or the table. To switches this is a slam."""
    rim, ball = _tracks(rng)
    _roll(rng, ball, -rng.uniform(0.15, 0.6), True)
    rim.move(0.0, True, rng.uniform(0, 25) * MS, longest=5 * MS)
    return _motion(rim, ball)


def slam(rng: Random) -> Motion:
    """The rim first touches at time zero. It may land tilted and rock, or hop, and later slide."""
    rim, ball = _tracks(rng)
    _turn_over(rng, ball)
    _jolt(rng, ball, 0.0, True)
    landed = rim.move(0.0, True, _bounce(rng))
    if rng.random() < 0.3:
        off = rim.move(landed + rng.uniform(1, 6) * MS, False)
        rim.move(off + rng.uniform(1, 20) * MS, True, _bounce(rng))
    if rng.random() < 0.15:
        off = rim.move(rng.uniform(80, 200) * MS, False, _bounce(rng))
        rim.move(off + rng.uniform(5, 60) * MS, True, _bounce(rng))
    return _motion(rim, ball)


def finger_slam(rng: Random) -> Motion:
    """A slam at time zero that the rim misses, since a finger has held one switch from before the flip."""
    rim, ball = _tracks(rng)
    rim.move(-rng.uniform(0.4, 1.0), True, _bounce(rng))
    _turn_over(rng, ball)
    _jolt(rng, ball, 0.0, True)
    return _motion(rim, ball)


def lift(rng: Random) -> Motion:
    """The rim leaves the deck at time zero, and the cup is righted."""
    rim, ball = _tracks(rng, closed=True)
    _roll(rng, ball, _let_go(rng, rim, 0.0) + rng.uniform(0.1, 0.25), False)
    return _motion(rim, ball)
