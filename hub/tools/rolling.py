"""What `slamcup roll` does: plays one roll, with dice that are typed, seen or rolled."""

import json
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from random import SystemRandom
from typing import Any

from hub.errors import HubError
from hub.tools import prompts
from rules.games.asks import Ask, Choice, Die, Throw
from rules.games.game import Outcome
from rules.games.replay import run
from rules.games.rolls.game import SingleRoll
from rules.games.rolls.setup import RollSetup
from rules.games.rolls.turns import LARGEST_CUP, words
from rules.validation import FieldFault, InvalidInputError, summary, validate
from rules.wire.seats import MAX_DICE_READ, ReadDie

DiceSource = Callable[[Throw], Sequence[ReadDie]]
KINDS = {"tens": "d100", "units": "d10"}  # As `slamcup read` names them.


@dataclass(frozen=True)
class RollResult:
    """A finished roll and, for each die, whether it was read without doubt."""

    outcome: Outcome
    sure: list[bool]

    def as_json(self) -> str:
        data = self.outcome.data
        dice = [
            {"kind": KINDS.get(die["kind"], die["kind"]), "value": die["value"], "sure": sure}
            for die, sure in zip(data["dice"], self.sure, strict=True)
        ]
        return json.dumps({key: data[key] for key in ("total", "level", "success")} | {"dice": dice})

    def as_words(self) -> str:
        data = self.outcome.data
        dice = ", ".join(
            f"{die['value']:0{2 if die['kind'] == 'tens' else 1}}{'' if sure else ' (unsure)'}"
            for die, sure in zip(data["dice"], self.sure, strict=True)
        )
        level = f", {data['level']}" if data["level"] else ""
        short = (
            ", which is not enough" if data["level"] in ("regular", "hard") and not data["success"] else ""
        )
        return f"{data['total']}{level}{short} (dice: {dice})"


def roll(setup: Mapping[str, Any], typed: str | None, image: Path | None, camera: str | None) -> RollResult:
    if sum(source is not None for source in (typed, image, camera)) > 1:
        raise HubError("Give only one of --dice, --image and --camera.")
    cup = {"holds": LARGEST_CUP if camera is None else MAX_DICE_READ}
    try:
        game = SingleRoll(validate(RollSetup, {**setup, "cup": cup}, "The roll"))
    except InvalidInputError as refusal:
        raise HubError(summary([_as_an_option(fault) for fault in refusal.faults])) from None
    source = _source(typed, image, camera)
    sure: list[bool] = []

    def answer(ask: Ask) -> object:
        if isinstance(ask, Choice):
            return ask.defaults
        assert isinstance(ask, Throw)
        dice = [_confirmed(*pair) for pair in zip(ask.dice, source(ask), strict=True)]
        sure.extend(die.doubt is None for die in dice)
        return [die.value for die in dice]

    outcome = run(game, answer).outcome
    assert outcome is not None
    return RollResult(outcome, sure)


def _as_an_option(fault: FieldFault) -> FieldFault:
    if fault.path and fault.path != ("dice",):
        return replace(fault, label=f"--{fault.path[0]}")
    return replace(fault, label="", advice=fault.advice[:1].upper() + fault.advice[1:])


def _source(typed: str | None, image: Path | None, camera: str | None) -> DiceSource:
    if typed is not None:
        return lambda throw: [ReadDie(value=value) for value in _typed_values(typed, throw.dice)]
    if image is None and camera is None:
        return lambda throw: [ReadDie(value=SystemRandom().choice(die.faces)) for die in throw.dice]
    from hub.tools import seen_rolls

    return seen_rolls.from_picture(image) if image else seen_rolls.from_camera(str(camera))


def _typed_values(typed: str, dice: tuple[Die, ...]) -> list[int]:
    numbers = re.findall(r"[^,;\s]+", typed)
    roles = [die.role for die in dice]
    try:
        if len(numbers) == len(dice):
            return _each_die(numbers, dice)
        if roles.count("tens") == roles.count("units") == len(dice) - len(numbers):
            return _whole_d100s(numbers, dice)
    except ValueError as fault:
        raise HubError(f"In --dice, {fault}.") from None
    raise HubError(f"Give --dice one number for each die of this roll: {words(dice)}.")


def _each_die(numbers: list[str], dice: tuple[Die, ...]) -> list[int]:
    """With several d100s, the tens dice may all come first."""
    percentiles = [place for place, die in enumerate(dice) if die.role != "plain"]
    tens_first = sorted(percentiles, key=lambda place: dice[place].role == "units")
    moved = {place: numbers[given_at] for place, given_at in zip(tens_first, percentiles, strict=True)}
    try:
        return [_as_printed(die, number) for die, number in zip(dice, numbers, strict=True)]
    except ValueError:
        with suppress(ValueError):
            return [_as_printed(die, moved.get(place, numbers[place])) for place, die in enumerate(dice)]
        raise


def _whole_d100s(numbers: list[str], dice: tuple[Die, ...]) -> list[int]:
    """One number stands for a tens die and its units die. 00 is 100."""
    values: list[int] = []
    for die, number in zip([die for die in dice if die.role != "units"], numbers, strict=True):
        if die.role == "tens":
            tens, units = divmod(_as_printed(Die(100), "100" if number == "00" else number) % 100, 10)
            values += [10 * tens, units]
        else:
            values.append(_as_printed(die, number))
    return values


def _as_printed(die: Die, number: str) -> int:
    """A d10 may be printed with a 0 or with a 10."""
    value = int(number) if re.fullmatch(r"\d{1,4}", number.strip()) else -1
    if die.sides == 10 and die.role != "tens" and value in (0, 10):
        return 0 if die.role == "units" else 10
    if value not in die.faces:
        raise ValueError(f"{words((die,))} cannot show {number[:20]}")
    return value


def _confirmed(asked: Die, die: ReadDie) -> ReadDie:
    if die.doubt is None or not sys.stdin.isatty():
        return die
    question = f"Of {words((asked,))}, {die.doubt}. What does it show?"
    with redirect_stdout(sys.stderr):
        return ReadDie(value=prompts.ask(question, lambda typed: _as_printed(asked, typed), str(die.value)))
