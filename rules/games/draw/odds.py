"""Each side's chances in one round, found by playing that round many times on the real engine."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, MutableSequence
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any, Protocol

from rules.errors import RulesError
from rules.games.asks import Ask, Choice, Race, RaceResult, Throw
from rules.games.draw.chance import Ground
from rules.games.draw.declarations import aimed_at, legal_plans
from rules.games.draw.game import line_up, sides_standing
from rules.games.draw.narration import intent
from rules.games.draw.round import Round
from rules.games.draw.setup import Declaration, Showdown
from rules.games.draw.shooter import Shooter
from rules.validation import validate

# Plain sampling would leave a standard error of at most 0.65 points, and dealing the dice evenly leaves less.
ROUNDS = 6000
MOST_FIGHTERS = 12  # The work grows with the square of their number.


class Randomness(Protocol):
    """As `random.Random` gives it."""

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
    drawing = [shooter for shooter in line_up(showdown) if shooter.plan.doing == "draw"]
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


def weigh(course: Course, randomness: Randomness, rounds: int = ROUNDS) -> dict[str, Any]:
    """In percent: each side is left standing alone, nobody is, or the round leaves the fight undecided."""
    shooters = line_up(course.setup)
    for shooter in shooters:
        if course.plan and shooter.name == course.fighter:
            shooter.plan = course.plan
    ground = Ground(course.setup.distance_yards, course.setup.settings)
    dealer = _Dealer(course, randomness)
    ends: Counter[object] = Counter()
    for _ in range(rounds):
        for shooter in shooters:
            shooter.start_fight()
        dealer.play(Round(1, shooters, ground, narrated=False))
        standing = sides_standing(shooters)
        ends[standing[0] if len(standing) == 1 else len(standing) > 1] += 1

    def percent(end: object) -> float:
        return round(100 * ends[end] / rounds, 1)

    sides = [
        {"names": [shooter.name for shooter in shooters if shooter.side == side], "wins": percent(side)}
        for side in dict.fromkeys(shooter.side for shooter in shooters)
    ]
    undecided, nobody = percent(True), percent(False)
    return {
        "label": course.label,
        "fighter": course.fighter,
        "sides": sides,
        "nobody": nobody,
        "undecided": undecided,
    }


class _Dealer:
    """Answers a round. A throw of few dice is dealt from a shuffled pack of all its results, which is as fair
    as throwing it and evens out luck much sooner."""

    LARGEST_PACK = 100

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
            if prod(die.sides for die in throw.dice) > self.LARGEST_PACK:
                return [die.faces[int(self._randomness.random() * die.sides)] for die in throw.dice]
            pack += map(list, product(*(die.faces for die in throw.dice)))
            self._randomness.shuffle(pack)
        return pack.pop()

    def _race(self, race: Race) -> RaceResult:
        """Who slams first matters only under the bell, where each is taken to be as quick as the next."""
        slammed = [name for name in race.entrants if name != self._waiter]
        first = slammed[int(self._randomness.random() * len(slammed))]
        return {"first": first, "slammed": slammed, "false_starts": []}
