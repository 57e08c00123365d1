"""Simulated links and clocks under the real estimator and judge, with two simpler methods beside them."""

import math
import statistics
from collections import deque
from dataclasses import dataclass, field, replace
from random import Random

from rules.referee.hubs import PROBE_EVERY_S
from rules.referee.settings import RefereeSettings
from rules.referee.verdict import Judge, Moment, Slammed
from rules.wire.clock import ClockBound, Interval

RESEND_S = 0.2
SESSION_S = 600
TOLERANCE_S = RefereeSettings().tolerance_ms / 1000


@dataclass(frozen=True)
class Path:
    """Each way: a floor, lognormal jitter, spikes of 100 to 300 ms, and loss. The defaults are Wi-Fi."""

    floor: float = 0.002
    jitter: float = 0.004
    spikes: float = 0.02
    loss: float = 0.05
    stalls: bool = False  # Loss is retransmitted, and holds up everything behind it.
    doze: float = 0.0  # How long a dozing radio can leave a message waiting.
    lopsided: float = 0.0

    def delay(self, rng, outward):
        delay = self.floor + rng.lognormvariate(math.log(self.jitter) - 0.9**2 / 2, 0.9)
        if rng.random() < self.spikes:
            delay += rng.uniform(0.1, 0.3)
        if outward:
            delay += self.lopsided + rng.uniform(0, self.doze)
        while rng.random() < self.loss:
            delay += RESEND_S if self.stalls else math.inf
        return delay

    def delivery(self, rng):
        """For an event, which is resent until it arrives."""
        return replace(self, stalls=True).delay(rng, outward=False)


WIFI = Path()
USB = Path(floor=0.0005, jitter=0.001, spikes=0, loss=0)


@dataclass(frozen=True)
class Conditions:
    hubs: tuple[Path, Path] = (WIFI, WIFI)
    cups: Path | None = None
    silence: float = 0.0  # Draws come after this long without probes.


CONDITIONS = {
    "GPIO cups on two hubs": Conditions(),
    "loss becomes TCP stalls": Conditions((replace(WIFI, stalls=True),) * 2),
    "one hub in power save": Conditions((replace(WIFI, doze=0.2), WIFI)),
    "an extra 4 ms one way": Conditions((replace(WIFI, lopsided=0.004), WIFI)),
    "30 s without probes": Conditions(silence=30),
    "USB cups on two hubs": Conditions(cups=USB),
    "wireless cups on two hubs": Conditions(cups=WIFI),
}


@dataclass(frozen=True)
class Clock:
    offset: float = 0.0
    drift: float = 0.0

    def __call__(self, true):
        return self.offset + true * (1 + self.drift)


class Link:
    def __init__(self, near, far, path, rng):
        self.near, self.far, self.path, self.rng = near, far, path, rng
        self.bound = ClockBound()
        self.offsets = deque(maxlen=30)  # RotorHazard keeps this many, and takes their median.
        self.next_probe = rng.uniform(0, PROBE_EVERY_S)
        self._flying = []
        self._there = self._back = 0.0

    def probe_until(self, true):
        while self.next_probe < true:
            sent, self.next_probe = self.next_probe, self.next_probe + PROBE_EVERY_S
            there = sent + self.path.delay(self.rng, outward=True)
            if self.path.stalls:
                there = self._there = max(there, self._there)
            back = there + self.path.delay(self.rng, outward=False)
            if self.path.stalls:
                back = self._back = max(back, self._back)
            if back < math.inf:
                self._flying.append((back, self.near(sent), self.far(there)))
        self._flying.sort()
        while self._flying and self._flying[0][0] <= true:
            back, sent, theirs = self._flying.pop(0)
            self.bound.add(sent, theirs, self.near(back))
            self.offsets.append((sent + self.near(back)) / 2 - theirs)


class Seat:
    def __init__(self, name, sign, path, cup_path, rng):
        self.name, self.rng = name, rng
        hub = Clock(rng.uniform(0, 1e5), sign * 50e-6)
        self.links = [Link(Clock(), hub, path, rng)]
        if cup_path:
            self.links.append(
                Link(hub, Clock(rng.uniform(0, 1e3), rng.uniform(-30e-6, 30e-6)), cup_path, rng)
            )

    def moment(self, true):
        stamp = self.links[-1].far(true)
        there = self.links[1].bound.to_ours(stamp) if len(self.links) > 1 else Interval(stamp, stamp)
        return Moment.through(self.name, self.links[0].bound, there)

    def by_median(self, true):
        return self.links[-1].far(true) + sum(statistics.median(link.offsets) for link in self.links)

    def arrival(self, true):
        return true + sum(link.path.delivery(self.rng) for link in self.links)


@dataclass
class Score:
    errors_ms: list[float] = field(default_factory=list)
    wrong: int = 0

    def add(self, measured, gap, wrong=None):
        self.errors_ms.append(abs(measured - gap) * 1000)
        self.wrong += measured < 0 if wrong is None else wrong

    def error_ms(self, percentile):
        return statistics.quantiles(self.errors_ms, n=100)[percentile - 1]


@dataclass
class Results:
    ours: Score = field(default_factory=Score)
    median: Score = field(default_factory=Score)
    arrival: Score = field(default_factory=Score)
    called_at_12_ms: list[bool] = field(default_factory=list)
    outside_bound: int = 0


def judge(first, second, at, gap, rng):
    """Each seat reports completeness at some moment about its slam, and all four messages race."""
    judge = Judge([first.name, second.name], armed=0, window=3, tolerance=TOLERANCE_S)
    post, arrivals = [], []
    for seat, true in ((first, at), (second, at + gap)):
        arrivals.append(seat.arrival(true))
        slam = Slammed(seat.name, seat.moment(true).likeliest(seat.links[0].bound), seat.name, "switch", 0)
        reported = true + rng.uniform(-0.03, 0.03)
        post.append((arrivals[-1], judge.slam, (slam,)))
        post.append((seat.arrival(reported), judge.complete, (seat.name, seat.moment(min(reported, true)))))
    for _, deliver, message in sorted(post, key=lambda letter: letter[0]):
        deliver(*message)
    return judge.verdict(), arrivals[1] - arrivals[0]


def draw(seats, at, rng, results):
    """Half the gaps are 12 ms, and the rest anywhere up to 20."""
    first, second = rng.sample(seats, 2)
    gap = 0.012 if rng.random() < 0.5 else rng.uniform(0, 0.02)
    verdict, by_arrival = judge(first, second, at, gap, rng)
    measured = verdict.gap_ms / 1000 * (1 if verdict.slams[0].who == first.name else -1)
    results.ours.add(measured, gap, wrong=first.name not in verdict.leaders)
    results.outside_bound += abs(measured - gap) * 1000 > verdict.uncertainty_ms + 0.001
    results.median.add(second.by_median(at + gap) - first.by_median(at), gap)
    results.arrival.add(by_arrival, gap)
    if gap == 0.012:
        results.called_at_12_ms.append(verdict.first == first.name)


def simulate(conditions, draws, seed):
    """Ten-minute sessions with a draw every two seconds, or twenty draws at the end of each silence."""
    rng, results = Random(seed), Results()
    while len(results.ours.errors_ms) < draws:
        seats = [
            Seat(name, sign, path, conditions.cups, rng)
            for name, sign, path in zip("ab", (1, -1), conditions.hubs, strict=True)
        ]
        times = [120 + conditions.silence + n / 10 for n in range(20)]
        for at in (times if conditions.silence else range(10, SESSION_S, 2))[
            : draws - len(results.ours.errors_ms)
        ]:
            for link in (link for seat in seats for link in seat.links):
                link.probe_until(120 if conditions.silence else at)
            draw(seats, at, rng, results)
    return results
