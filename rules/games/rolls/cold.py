"""Shooting Cold away from a showdown: single rolls, where getting used to the cold counts."""

from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Any, Self

import pydantic

from rules.games.asks import Choice, Field, percentile
from rules.games.draw import cards, declarations, firing, narration, throws, upkeep, weather
from rules.games.draw.chance import Ground, impale_limit, succeeds
from rules.games.draw.game import Draw
from rules.games.draw.setup import FURTHEST_YARDS, ArmedFighter, Declaration, Weather
from rules.games.draw.shooter import Shooter, Shot
from rules.games.game import Event, Game, Outcome, Scene, Script, Stat, ask
from rules.games.kit import Name, buttons, check_names, choose, finish

SHOOTING = "Shooting"
SUCCESSES_TO_ADJUST = 3
MOST_TURNS = 200


class Traveller(ArmedFighter):
    skills: dict[Name, Annotated[int, pydantic.Field(ge=0, le=300)]] = pydantic.Field(
        {"Dodge": 30, "Climb": 40}, max_length=20, description="Other combat and movement skills, by name"
    )
    used_to: tuple[Name, ...] = pydantic.Field((), description="Skills that heavy clothing no longer hampers")
    successes: dict[Name, Annotated[int, pydantic.Field(ge=0)]] = pydantic.Field(
        {}, description="Successes so far in heavy clothing, by skill"
    )

    @pydantic.model_validator(mode="after")
    def _skills_are_known(self) -> Self:
        known = [SHOOTING, *self.skills]
        check_names(known)
        if strays := [skill for skill in (*self.used_to, *self.successes) if skill not in known]:
            raise ValueError(f"{self.name} has no skill called {strays[0]}; choose from {', '.join(known)}")
        return self


class Expedition(Weather):
    fighters: tuple[Traveller, ...] = pydantic.Field(min_length=1, max_length=20)
    distance_yards: float = pydantic.Field(15, ge=0, le=FURTHEST_YARDS)

    @pydantic.model_validator(mode="after")
    def _names_differ(self) -> Self:
        check_names(fighter.name for fighter in self.fighters)
        return self


class TravellerState(Shooter):
    """A traveller, and how far he has got used to his clothing."""

    def __init__(self, sheet: Traveller, number: int, setup: Expedition) -> None:
        super().__init__(sheet, number, setup, Declaration())
        self.skills = {SHOOTING: sheet.skill, **sheet.skills}
        self.used_to = {*sheet.used_to, *[SHOOTING] * sheet.cut_guard}
        self.successes = Counter(sheet.successes)
        self.fired_in_the_cold = False

    def hampered(self, skill: str, duress: bool) -> bool:
        return self.wrapped and (duress or skill not in self.used_to)

    def carried(self) -> dict[str, Any]:
        return {**super().carried(), "used_to": sorted(self.used_to), "successes": dict(self.successes)}


class ColdRolls(Game[Expedition]):
    name = "cold-rolls"
    title = "Single rolls in the cold"
    setup_model = Expedition

    def __init__(self, setup: Expedition) -> None:
        super().__init__(setup)
        self.party = [TravellerState(sheet, number, setup) for number, sheet in enumerate(setup.fighters, 1)]
        self.ground = Ground(setup.distance_yards, setup.settings)

    @classmethod
    def example(cls) -> Mapping[str, Any]:
        gary = Draw.example()["fighters"][0]
        return {"distance_yards": 10, "temperature_c": -25, "fighters": [{**gary, "bundled": True}]}

    def players(self) -> tuple[str, ...]:
        return tuple(hand.name for hand in self.party)

    def play(self) -> Script[Outcome]:
        for number in range(1, MOST_TURNS + 1):
            turn = f"t{number}"
            deeds = {
                f"f{hand.number}-{deed}": (hand, deed) for hand in self.party for deed in self._deeds(hand)
            }
            labels = {key: f"{hand.name} {self._deeds(hand)[deed]}" for key, (hand, deed) in deeds.items()}
            # Left to its defaults, the game shows one roll and ends.
            default = next(iter(labels), "done") if number == 1 else "done"
            picked = yield from choose(
                f"{turn}.next", None, "What next?", {**labels, "done": "Finish"}, default
            )
            if picked == "done":
                break
            yield from self._do(turn, *deeds[picked])
        carry = {hand.name: hand.carried() for hand in self.party}
        notes = list(weather.remarks(self.setup))
        return (yield from finish((), "The party moves on.", carry=carry, notes=notes))

    def scene(self) -> Scene:
        shown = tuple(cards.card(hand, self._stats(hand)) for hand in self.party)
        return Scene(self.title, shown, cards.surroundings(self.ground, self.setup))

    def _stats(self, hand: TravellerState) -> list[Stat]:
        stats = [cards.chance_stat(self.ground.chance(hand, clumsy=hand.hampered(SHOOTING, duress=False)))]
        for skill in list(hand.skills)[1:]:
            percent, why = _skill_chance(hand, skill, duress=False)
            stats.append(Stat(skill, f"{percent}%", why))
        if hand.wrapped:
            progress = tuple(
                f"{skill}: {hand.successes[skill]} of {SUCCESSES_TO_ADJUST} successes"
                for skill in hand.skills
                if skill not in hand.used_to
            )
            used_to = ", ".join(sorted(hand.used_to)) or "nothing yet"
            stats.append(
                Stat("Used to clothing for", used_to, (*progress, "The penalty returns under duress"))
            )
        return stats

    @staticmethod
    def _deeds(hand: TravellerState) -> dict[str, str]:
        """What he can do now, with its words."""
        whole = hand.condition != "ruined"
        deeds = {
            "shoot": ("fires one shot", hand.condition == "ready" and hand.loaded),
            "roll": ("rolls another skill", len(hand.skills) > 1),
            "reload": ("reloads", whole and hand.loaded < hand.sheet.gun.holds),
            "clear": ("tries to clear the jam", hand.condition == "jammed"),
            "warm": ("warms the gun by a fire", whole and hand.chill and (not hand.warmed or hand.damp)),
            "indoors": (
                "takes the gun indoors and out again",
                hand.chill and hand.fired_in_the_cold and whole,
            ),
            "thaw": ("thaws the gun", hand.condition == "iced"),
            "acclimatise": ("takes time to acclimatise", hand.wrapped and hand.used_to < set(hand.skills)),
            "fall": ("falls, or holsters in haste", upkeep.may_go_off(hand)),
        }
        return {deed: words for deed, (words, possible) in deeds.items() if possible and not hand.out}

    def _do(self, turn: str, hand: TravellerState, deed: str) -> Script[None]:
        for one in self.party:
            one.start_round()
        if deed == "shoot":
            yield from self._shoot(turn, hand)
        elif deed == "roll":
            yield from self._roll(turn, hand)
        elif deed == "reload":
            yield upkeep.reload(hand)
        elif deed == "clear":
            yield from upkeep.clear_jam(turn, hand)
        elif deed == "fall":
            nearby = [other for other in self.party if other is not hand and not other.out]
            yield from upkeep.risk_accident(turn, hand, nearby)
        elif deed == "acclimatise":
            hand.used_to |= set(hand.skills)
            yield _adjusted(hand, list(hand.skills), "Time spent acclimatising clears the penalty")
        else:
            yield _tend_gun(hand, deed)

    def _shoot(self, turn: str, hand: TravellerState) -> Script[None]:
        distance = declarations.distance_field(self.ground)
        choice = Choice(throws.key(turn, hand, "aim"), None, f"{hand.name}'s shot", (distance, _duress()))
        answer = yield from ask(choice)
        self.ground = self.ground.moved_to(answer[distance.name])
        clumsy = hand.hampered(SHOOTING, answer["duress"] == "yes")
        chance = self.ground.chance(hand, clumsy=clumsy)
        shot = Shot(hand, 1, "the target", "single", None)
        yield from firing.fire(turn, shot, chance, self.setup.settings)
        hand.fired_in_the_cold = True
        yield from narration.shots([shot], self.setup.settings)
        if shot.hits and shot.roll:
            yield from firing.throw_damage(turn, shot)
            yield from narration.damage([shot])
            yield from _practise(hand, SHOOTING, shot.roll, chance.percent)
        yield from upkeep.feel_the_cold(hand, self.setup.settings)

    @staticmethod
    def _roll(turn: str, hand: TravellerState) -> Script[None]:
        fields = (buttons("skill", "Skill", {skill: skill for skill in list(hand.skills)[1:]}), _duress())
        answer = yield from ask(Choice(throws.key(turn, hand, "skill"), None, f"{hand.name}'s roll", fields))
        skill = answer["skill"]
        percent, why = _skill_chance(hand, skill, answer["duress"] == "yes")
        roll = percentile(
            (yield from ask(throws.percentile_throw(throws.key(turn, hand, "roll"), hand, skill)))
        )
        success = succeeds(roll, percent)
        data = {"name": hand.name, "skill": skill, "chance": percent, "roll": roll, "success": success}
        text = f"{hand.name} {'makes' if success else 'fails'} the {skill} roll."
        yield Event("roll", text, data, (*why, f"Rolled {roll} and needed {min(percent, 99)} or less"))
        if success:
            yield from _practise(hand, skill, roll, percent)


def _duress() -> Field:
    return buttons("duress", "Under duress?", {"no": "No", "yes": "Yes: hurried or surprised"})


def _skill_chance(hand: TravellerState, skill: str, duress: bool) -> tuple[int, tuple[str, ...]]:
    penalty = weather.CLOTHING_PENALTY if hand.hampered(skill, duress) else 0
    percent = max(1, hand.skills[skill] - penalty)
    clothing = [f"−{penalty}: heavy clothing"] if penalty else []
    return percent, (f"{skill} {hand.skills[skill]}", *clothing, f"Chance {percent}%")


def _practise(hand: TravellerState, skill: str, roll: int, percent: int) -> Script[None]:
    """Counts a success towards getting used to heavy clothing."""
    if not hand.hampered(skill, duress=False):
        return
    hand.successes[skill] += 1
    outstanding = roll <= impale_limit(percent)
    if outstanding or hand.successes[skill] >= SUCCESSES_TO_ADJUST:
        hand.used_to.add(skill)
        cause = "One success at a fifth of the chance clears" if outstanding else "Three successes clear"
        yield _adjusted(hand, [skill], f"{cause} the penalty")


def _adjusted(hand: TravellerState, skills: list[str], why: str) -> Event:
    text = f"{hand.name} is used to the heavy clothing now: {', '.join(skills)}."
    return Event("clothing", text, {"name": hand.name, "skills": skills}, (f"{why}, except under duress",))


def _tend_gun(hand: TravellerState, deed: str) -> Event:
    if deed == "indoors":
        hand.damp, hand.fired_in_the_cold = True, False
        why = "Fired in the cold, taken indoors and taken out again, a gun may ice on a malfunction"
        return upkeep.gun_event(hand, "damp", f"{hand.name}'s gun is damp now.", why)
    hand.warmed, hand.damp, hand.fired_in_the_cold = True, False, False
    if hand.condition == "iced":
        hand.condition = "ready"
    why = "It is warm and dry, so a malfunction need not ruin it"
    done = "thawed" if deed == "thaw" else "warmed"
    return upkeep.gun_event(hand, done, f"{hand.name}'s gun is {done}.", why)


GAME = ColdRolls
