"""A hub's own clock, which agrees with no other."""

from dataclasses import dataclass
from random import Random
from typing import Self

from rules.wire import connection

MOST_DRIFT = 50e-6

true_time = connection.now


@dataclass(frozen=True, slots=True)
class DriftingClock:
    offset: float
    drift: float

    @classmethod
    def sample(cls, rng: Random) -> Self:
        return cls(rng.uniform(-1e5, 1e5), rng.uniform(-MOST_DRIFT, MOST_DRIFT))

    def at(self, truly: float) -> float:
        return self.offset + truly * (1 + self.drift)

    def __call__(self) -> float:
        return self.at(true_time())
