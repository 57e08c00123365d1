"""Every throw that the game asks for. A key reads `r2.f1.shot3.damage1`: round, fighter, shot and purpose."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, TypeVar

from rules.games import notation
from rules.games.asks import PERCENTILE, Ask, Die, Throw
from rules.games.draw.shooter import Shooter, Shot
from rules.games.game import Script
from rules.games.kit import PERCENTILE_WORDS, dice_words, one_die, spelt

Returned = TypeVar("Returned")

_ORDINALS = ("first", "second", "third")


def key(turn: str, shooter: Shooter, *parts: str) -> str:
    """Fighters go by number, since a name may hold any character."""
    return ".".join((turn, f"f{shooter.number}", *parts))


def read_key(throw: Throw) -> tuple[int, str]:
    """The number of the fighter whom a throw concerns, and its purpose."""
    _, fighter, *_, purpose = throw.key.split(".")
    return int(fighter[1:]), re.sub(r"\d+$", "", purpose)


def cup(turn: str, shooter: Shooter) -> Throw:
    """What the fighter holds in the facedown."""
    return _fan(turn, shooter, shooter.plan.fan) if shooter.plan.fan else attack(turn, shooter, 1)


@lru_cache(maxsize=64)  # The odds ask for the same cups thousands of times.
def _fan(turn: str, shooter: Shooter, fan: int) -> Throw:
    words = f"one draw die and {spelt(fan)} d10s of another colour"
    dice = (Die(10, "draw"), *[Die(10)] * fan)
    return Throw(key(turn, shooter, "fan"), shooter.name, f"a fan of {spelt(fan)} shots", words, dice)


@lru_cache(maxsize=64)
def attack(turn: str, shooter: Shooter, number: int) -> Throw:
    label = f"the {_ORDINALS[number - 1]} shot"
    return percentile_throw(key(turn, shooter, f"shot{number}", "attack"), shooter, label)


def percentile_throw(throw_key: str, shooter: Shooter, label: str) -> Throw:
    return Throw(throw_key, shooter.name, label, PERCENTILE_WORDS, PERCENTILE)


def fan_units(turn: str, shot: Shot) -> Throw:
    label = f"the units of {shot.by.name}'s fanned shot {shot.number}, in case it malfunctions"
    return one_die(_shot_key(turn, shot, "units"), None, label, 10)


def frost(turn: str, shot: Shot) -> Throw:
    return one_die(_shot_key(turn, shot, "frost"), shot.by.name, "the cold gun's malfunction", 6)


def burst_hits(turn: str, shot: Shot) -> Throw:
    return one_die(_shot_key(turn, shot, "hits"), shot.by.name, "the hits of the burst", shot.by.plan.burst)


def damage(turn: str, shot: Shot, text: str) -> list[Throw]:
    """One throw for each hit, and one more for an impale."""
    many = shot.hits + (shot.result == "impale")
    which = f" from shot {shot.number}" if shot.number > 1 else ""
    return [
        damage_throw(
            _shot_key(turn, shot, f"damage{n}"),
            shot.by,
            f"damage to {shot.at}{which}" + (f" ({n} of {many})" if many > 1 else ""),
            text,
        )
        for n in range(1, many + 1)
    ]


@lru_cache(maxsize=256)
def damage_throw(throw_key: str, shooter: Shooter, label: str, text: str) -> Throw:
    return Throw(throw_key, shooter.name, label, *_damage_cup(text))


def damage_done(text: str, dice: Sequence[int]) -> int:
    return max(0, notation.parse(text).add_up(dice))


@lru_cache(maxsize=256)
def _damage_cup(text: str) -> tuple[str, tuple[Die, ...]]:
    parsed = notation.parse(text)
    if any(term.sign < 0 or term.keep < term.count for term in parsed.terms):
        return text, tuple(map(Die, parsed.sides))
    words = " and ".join(dice_words(many, sides) for sides, many in Counter(parsed.sides).items())
    if parsed.bonus:
        words += f", {'plus' if parsed.bonus > 0 else 'less'} {spelt(abs(parsed.bonus))}"
    return words, tuple(map(Die, parsed.sides))


def _shot_key(turn: str, shot: Shot, purpose: str) -> str:
    return key(turn, shot.by, f"shot{shot.number}", purpose)


def together(scripts: Sequence[Script[Returned]]) -> Script[list[Returned]]:
    """Runs scripts side by side, so that what they ask at the same stage is asked at once."""
    if len(scripts) == 1:
        return [(yield from scripts[0])]
    returned: dict[int, Returned] = {}
    replies: dict[int, Any] = dict.fromkeys(range(len(scripts)))
    while replies:
        asked: dict[int, tuple[Ask, ...]] = {}
        for index, reply in replies.items():
            try:
                step = scripts[index].send(reply)
                while not isinstance(step, tuple):
                    step = scripts[index].send((yield step))
                asked[index] = step
            except StopIteration as end:
                returned[index] = end.value
        answers = iter((yield sum(asked.values(), ())) if asked else ())
        replies = {index: tuple(next(answers) for _ in asks) for index, asks in asked.items()}
    return [returned[index] for index in range(len(scripts))]
