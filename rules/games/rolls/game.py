"""One roll: an expression, a skill, Sanity, or a deed in the cold."""

from collections.abc import Mapping, Sequence
from typing import Any

from rules.errors import RulesError
from rules.games import notation
from rules.games.asks import PERCENTILE, Ask, Choice, Die
from rules.games.draw import cards
from rules.games.draw.chance import Ground
from rules.games.game import Card, Event, Game, Outcome, Scene, Script, ask
from rules.games.kit import buttons, listed, plain, spelt
from rules.games.rolls import levels, turns
from rules.games.rolls.clothing import HeavyClothing
from rules.games.rolls.gun_actions import TravellerState
from rules.games.rolls.levels import Difficulty, Level
from rules.games.rolls.names import ROLL
from rules.games.rolls.setup import ClothingWorn, ColdDeed, RollSetup

TENS, UNITS = PERCENTILE
AFTERWARDS = "afterwards"  # The key of the choice to push or to spend Luck.
SHOCKING_LOSS = 5


def traveller(cold: ColdDeed, clothing: ClothingWorn | None) -> TravellerState:
    habits = clothing or ClothingWorn()
    state = TravellerState(cold.fighter, 1, cold, cold.skills, habits.used_to, habits.successes)
    state.fired_in_the_cold = True  # Between single rolls, that is for the Keeper to know.
    return state


class SingleRoll(Game[RollSetup]):
    """Its outcome's data has `who`, `label`, `total`, `level`, `success` and `dice`."""

    name = ROLL
    title = "A roll"
    setup_model = RollSetup
    offered = False

    def __init__(self, setup: RollSetup) -> None:
        super().__init__(setup)
        self._who = setup.name
        self._label = setup.label or _usual_label(setup)
        self._data: dict[str, Any] = {"total": None, "level": None, "success": None, "dice": []}
        self._why: list[str] = []
        self._lasting: dict[str, Any] = {}
        self._traveller = setup.cold and traveller(setup.cold, setup.clothing)
        if setup.cold and self._traveller and setup.cold.deed not in self._traveller.possible_deeds():
            raise RulesError(f"{self._who} cannot do that as things stand. Choose something else.")

    @classmethod
    def example(cls) -> Mapping[str, Any]:
        return {"name": "Gary", "label": "Spot Hidden", "skill": 55, "luck": 60}

    def players(self) -> tuple[str, ...]:
        return (self._who,)

    def scenario_answer(self, request: Ask, written: Any) -> Any:
        return request.defaults if written is None and isinstance(request, Choice) else written

    def scene(self) -> Scene:
        lasting = {"character": self.setup.character, "before": {}, **self._lasting}
        if self._traveller:
            lasting = cards.card(self._traveller, []).lasting | self._traveller.clothing.lasting()
        return Scene(self._label, (Card(self._who, state=self._data["level"] or "", lasting=lasting),))

    def play(self) -> Script[Outcome]:
        setup = self.setup
        if setup.cold and self._traveller:
            text = yield from self._in_the_cold(setup.cold, self._traveller)
        elif setup.each:
            text = yield from self._list(setup.each)
        elif setup.skill is None:
            text = yield from self._expression()
        elif setup.sanity_loss:
            text = yield from self._sanity(setup.skill, setup.sanity_loss)
        else:
            text = yield from self._skill(setup.skill)
        data = {"winners": [], "who": self._who, "label": self._label, **self._data}
        yield Event("result", text, data, tuple(self._why))
        return Outcome((), text, data)

    def _throw(self, key: str, label: str, dice: Sequence[Die]) -> Script[list[int]]:
        values = yield from turns.throw_in_turns(key, self._who, label, dice, self.setup.cup)
        self._data["dice"] += [
            {"kind": turns.kind(die), "value": value} for die, value in zip(dice, values, strict=True)
        ]
        return values

    def _list(self, kinds: Sequence[str]) -> Script[str]:
        named = {"tens": (TENS,), "units": (UNITS,)}
        lots = [named.get(kind) or notation.parse(kind).dice for kind in kinds]
        thrown = iter((yield from self._throw("throw", self._label, [die for lot in lots for die in lot])))
        results = [
            next(thrown) if kind in named else notation.parse(kind).total([next(thrown) for _ in lot])
            for kind, lot in zip(kinds, lots, strict=True)
        ]
        self._data["dice"] = [{"kind": kind, "value": it} for kind, it in zip(kinds, results, strict=True)]
        self._data["total"] = sum(results)
        return f"{self._who} rolls {listed([str(it) for it in results])}{self._purpose()}."

    def _expression(self) -> Script[str]:
        if self.setup.is_percentile:
            yield from self._percentile("throw")
        else:
            expression = notation.parse(self.setup.dice)
            values = yield from self._throw("throw", self._label, expression.dice)
            self._data["total"] = expression.total(values)
            self._why.append(f"The dice show {listed([str(it) for it in values])}")
        return f"{self._who} rolls {self._data['total']} on {self.setup.dice}{self._purpose()}."

    def _purpose(self) -> str:
        return f" for {self.setup.label}" if self.setup.label else ""

    def _percentile(self, key: str) -> Script[int]:
        extra = levels.extra_dice(self.setup.bonus, self.setup.penalty)
        self._data["dice"] = []
        values = yield from self._throw(key, self._label, [TENS] * (1 + abs(extra)) + [UNITS])
        self._data["total"] = roll = levels.kept(values, extra)
        if extra:
            kind, best = ("bonus", "lowest") if extra > 0 else ("penalty", "highest")
            tens = listed([f"{it:02}" for it in values[:-1]])
            dice = f"{spelt(abs(extra))} {kind} {'die' if abs(extra) == 1 else 'dice'}"
            self._why.append(f"With {dice}, the tens show {tens}, and the {best} result counts")
        return roll

    def _check(self, key: str, skill: int) -> Script[str]:
        """Throws against the skill, and returns what came of it in words."""
        roll, difficulty = (yield from self._percentile(key)), self.setup.difficulty
        classic = self.setup.edition == "classic"
        level = levels.classic_level(roll, skill) if classic else levels.level(roll, skill, difficulty)
        self._why.append(f"Rolled {roll} and needed {min(99, levels.needed(skill, difficulty))} or less")
        return f"{roll} against {self._label} {skill}: {self._reach(level)}"

    def _reach(self, level: Level) -> str:
        difficulty = self.setup.difficulty
        self._data |= {"level": level, "success": levels.meets(level, difficulty)}
        short = level in levels.DIVISORS and not self._data["success"]
        return f"not {levels.WORDS[difficulty]}, so it fails" if short else levels.WORDS[level]

    def _skill(self, skill: int) -> Script[str]:
        clothing = None
        if worn := self.setup.clothing:
            clothing = HeavyClothing(self._who, True, worn.used_to, worn.successes)
            skill, why = clothing.chance(self._label, skill, worn.duress)
            self._why += why
        text = f"{self._who} rolls {(yield from self._check('throw', skill))}."
        chosen = yield from self._afterwards(skill)
        if chosen == "push":
            yield Event("push", f"{text} {self._who} pushes the roll.", {"roll": self._data["total"]})
            self._data["pushed"] = True
            text = f"{self._who} pushes, and rolls {(yield from self._check('pushed', skill))}."
        elif chosen in levels.DIVISORS:
            return self._spend_luck(skill, chosen)
        if clothing and self._data["success"]:
            yield from clothing.practise(self._label, self._data["total"], skill)
            self._lasting = clothing.lasting()
        return text

    def _afterwards(self, skill: int) -> Script[Any]:
        """Lets a failure stand, pushes it, or names the level that Luck buys."""
        setup, roll = self.setup, self._data["total"]
        final = setup.edition == "classic" or plain(self._label) in ("luck", "sanity", "san")
        if final or self._data["success"] or self._data["level"] == "fumble":
            return "stand"
        options = {"stand": "Let it stand", "push": "Push"}
        for level in levels.DIVISORS:
            lowered = levels.needed(skill, level)
            if levels.meets(level, setup.difficulty) and lowered and roll - lowered <= (setup.luck or 0):
                options[level] = f"Spend {roll - lowered} Luck for {levels.WORDS[level]}"
        label = "the choice to push or spend Luck"
        field = buttons("choice", "After the failure", options)
        return (yield from ask(Choice(AFTERWARDS, self._who, label, (field,), optional=True)))["choice"]

    def _spend_luck(self, skill: int, level: Difficulty) -> str:
        roll, lowered = self._data["total"], levels.needed(skill, level)
        self._lose("luck", self.setup.luck or 0, roll - lowered)
        self._data |= {"total": lowered, "luck_spent": roll - lowered}
        spent = f"{self._who} spends {roll - lowered} Luck to make {roll} into {lowered}"
        return f"{spent} against {self._label} {skill}: {self._reach(level)}."

    def _sanity(self, sanity: int, losses: str) -> Script[str]:
        text = f"{self._who} rolls {(yield from self._check('throw', sanity))}."
        loss = notation.parse(losses.split("/")[0 if self._data["success"] else 1])
        if self._data["level"] == "fumble":
            amount = loss.maximum
            self._why.append(f"A fumble loses the most that {loss} can give")
        else:
            if loss.dice:
                yield Event("roll", text, {"roll": self._data["total"], "level": self._data["level"]})
            amount = loss.total((yield from self._throw("loss", f"the Sanity lost, {loss}", loss.dice)))
        lost = min(sanity, max(0, amount))
        self._lose("sanity", sanity, lost)
        self._data |= {"sanity_lost": lost, "shock": lost >= SHOCKING_LOSS}
        shock = " That is five or more at once." if self._data["shock"] else ""
        return f"{text} {self._who} loses {lost or 'no'} Sanity.{shock}"

    def _lose(self, what: str, had: int, amount: int) -> None:
        self._lasting = {what: had - amount, "before": {what: had}}

    def _in_the_cold(self, cold: ColdDeed, person: TravellerState) -> Script[str]:
        """Its result repeats all that was told, which is a few sentences."""
        told: list[Event] = []
        if cold.deed != "shoot":
            yield from _noting(person.do("cold", cold.deed, ()), told)
        else:
            duress = bool(self.setup.clothing and self.setup.clothing.duress)
            ground = Ground(cold.distance_yards, cold.settings)
            shot = yield from _noting(person.shoot("cold", ground, duress), told)
            self._data |= {"total": shot.roll, "success": bool(shot.hits), "shot": shot.result}
        self._why = [reason for event in told for reason in event.why]
        return " ".join(event.text for event in told)


def _noting(script: Script[Any], told: list[Event]) -> Script[Any]:
    """Runs a script, and keeps its events back in `told`."""
    reply = None
    while True:
        try:
            step = script.send(reply)
        except StopIteration as end:
            return end.value
        if isinstance(step, Event):
            told.append(step)
        reply = None if isinstance(step, Event) else (yield step)


def _usual_label(setup: RollSetup) -> str:
    if setup.cold:
        return "In the cold"
    if setup.skill is not None:
        return "Sanity" if setup.sanity_loss else "skill"
    return "a roll" if setup.each else setup.dice


GAME = SingleRoll
