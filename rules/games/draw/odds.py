"""Each side's chances in one round, found by playing that round many times on the real engine."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, MutableSequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from math import prod
from typing import Any, Protocol

from rules.errors import RulesError
from rules.games.asks import Ask, Choice, Race, RaceResult, Throw
from rules.games.draw.chance import Ground
from rules.games.draw.declarations import aimed_at, legal_plans
from rules.games.draw.game import Draw
from rules.games.draw.narration import intent
from rules.games.draw.round import Round
from rules.games.draw.setup import Declaration, Showdown
from rules.games.draw.shooter import Shooter
from rules.validation import validate

# Plain sampling would leave a standard error of at most 0.65 points, and dealing the dice evenly leaves less.
ROUNDS = 6000
CROWD = 5  # From this many fighters, fewer rounds are played: a standard error of at most 1.02 points.
CROWD_ROUNDS = 2400
MOST_FIGHTERS = 12  # The work grows with the square of their number.


class Randomness(Protocol):
    """As `random.Random` gives it."""

    def __init__(self, seed: str, /) -> None: ...

    def random(self) -> float: ...

    def shuffle(self, x: MutableSequence[Any]) -> None: ...


@dataclass(frozen=True, slots=True)
class Course:
    """One way to play the round: everybody outdraws as declared, except for what `fighter` changes."""

    label: str
    setup: Showdown
    fighter: str | None = None
    waits: bool = False
    plan: Declaration | None = None


def options(setup: Mapping[str, Any] | Showdown) -> list[Course]:
    """The round as declared; then, for each fighter, waiting, and fanning against one shot."""
    showdown = validate(Showdown, setup, "The set-up")
    if len(showdown.fighters) > MOST_FIGHTERS:
        raise RulesError(f"Odds are given for up to {MOST_FIGHTERS} fighters. Leave some out.")
    drawing = [one for one in Draw(showdown).shooters if one.plan.doing == "draw" and not one.out]
    if not drawing:
        raise RulesError("Nobody draws this round, so there are no odds to give.")
    courses = [Course("Everybody outdraws, as declared", showdown)]
    for shooter in drawing:
        name = shooter.name
        if len(drawing) > 1:
            courses.append(Course(f"{name} waits", showdown, name, waits=True))
        for plan in _other_plans(shooter):
            courses.append(Course(f"{name} outdraws, to {intent(plan)}", showdown, name, plan=plan))
    return courses


def _other_plans(shooter: Shooter) -> Iterator[Declaration]:
    plans = legal_plans(shooter)
    fans = [plan for plan in plans.values() if plan.fan]
    for plan in [plans["shots1"], *fans[-1:]]:
        if intent(plan) != intent(shooter.plan):
            yield aimed_at(plan, shooter.plan.targets)


def weigh(course: Course, randomness: Randomness, rounds: int | None = None) -> dict[str, Any]:
    """In percent: each side wins, nobody is left, or the fight is undecided; and each fighter stands."""
    shooters = Draw(course.setup).shooters
    rounds = rounds or (ROUNDS if len(shooters) < CROWD else CROWD_ROUNDS)
    seed, as_declared = randomness.random(), Course("", course.setup)
    samples = [
        _survivors(course if course.fighter in group else as_declared, group, rounds, type(randomness), seed)
        for group in _groups(shooters, course.setup.settings.bell)
    ]
    ends: Counter[object] = Counter()
    stood: Counter[str] = Counter()
    for bits, times in Counter(map(sum, zip(*samples, strict=True))).items():
        standing = [shooter for shooter in shooters if bits >> shooter.number & 1]
        stood.update({shooter.name: times for shooter in standing})
        left = {shooter.side for shooter in standing}
        ends[left.pop() if len(left) == 1 else len(left) > 1] += times

    def percent(times: int) -> float:
        return round(100 * times / rounds, 1)

    sides = [
        {"names": [shooter.name for shooter in shooters if shooter.side == side], "wins": percent(ends[side])}
        for side in dict.fromkeys(shooter.side for shooter in shooters)
    ]
    return {
        "label": course.label,
        "fighter": course.fighter,
        "sides": sides,
        "nobody": percent(ends[False]),
        "undecided": percent(ends[True]),
        "standing": {shooter.name: percent(stood[shooter.name]) for shooter in shooters},
    }


def _groups(shooters: list[Shooter], bell: bool) -> list[tuple[str, ...]]:
    """Sets of fighters who shoot only at each other. Under the bell, everybody races for one bonus."""
    standing = [shooter for shooter in shooters if not shooter.out]
    groups: list[set[str]] = [{shooter.name for shooter in standing}] if bell else []
    for shooter in standing:
        linked = {shooter.name, *shooter.plan.targets}
        apart = [group for group in groups if not group & linked]
        groups = [*apart, linked.union(*(group for group in groups if group & linked))]
    return [tuple(sorted(group)) for group in groups]


@lru_cache(maxsize=64)
def _survivors(
    course: Course, group: tuple[str, ...], rounds: int, source: type[Randomness], seed: float
) -> list[int]:
    """For each round, a bit for each of the group who still stands, by number.

    A course changes one group, so the others are played once and remembered.
    """
    shooters = [shooter for shooter in Draw(course.setup).shooters if shooter.name in group]
    for shooter in shooters:
        if course.plan and shooter.name == course.fighter:
            shooter.plan = course.plan
    ground = Ground(course.setup.distance_yards, course.setup.settings)
    dealer = _Dealer(course, source(f"{seed} {shooters[0].number}"))
    survivors = []
    for _ in range(rounds):
        for shooter in shooters:
            shooter.start_fight()
        dealer.play(Round(1, shooters, ground, narrated=False))
        survivors.append(sum(1 << shooter.number for shooter in shooters if not shooter.out))
    return survivors


class _Dealer:
    """Answers a round. A throw of few dice is dealt from a shuffled pack of all its results, which is as fair
    as throwing it and evens out luck much sooner."""

    PACK_SIZE = 100

    def __init__(self, course: Course, randomness: Randomness) -> None:
        self._waiter = course.fighter if course.waits else None
        self._randomness = randomness
        self._packs: dict[str, list[list[int]]] = defaultdict(list)

    def play(self, played: Round) -> None:
        script = played.play()
        try:
            step = next(script)
            while True:
                step = script.send([*map(self._answer, step)] if isinstance(step, tuple) else None)
        except StopIteration:
            return

    def _answer(self, request: Ask) -> Any:
        if isinstance(request, Throw):
            return self._deal(request)
        return request.defaults if isinstance(request, Choice) else self._race(request)

    def _deal(self, throw: Throw) -> list[int]:
        pack = self._packs[throw.key]
        if not pack:
            faces, random = [die.faces for die in throw.dice], self._randomness.random
            if prod(map(len, faces)) > self.PACK_SIZE:
                pack += ([it[int(random() * len(it))] for it in faces] for _ in range(self.PACK_SIZE))
            else:
                pack += map(list, product(*faces))
                self._randomness.shuffle(pack)
        return pack.pop()

    def _race(self, race: Race) -> RaceResult:
        """Who slams first matters only under the bell, where each is taken to be as quick as the next."""
        slammed = [name for name in race.entrants if name != self._waiter]
        first = slammed[int(self._randomness.random() * len(slammed))] if slammed else None
        return {"first": first, "slammed": slammed, "false_starts": []}
