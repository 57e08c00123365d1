"""A party's deeds in the cold as one game, which scenario files and older journals hold."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

import pydantic

from rules.games.asks import Choice, Field, percentile
from rules.games.draw import cards, declarations, throws, weather
from rules.games.draw.chance import Ground, succeeds
from rules.games.draw.game import Draw
from rules.games.draw.setup import FURTHEST_YARDS, ArmedFighter, Weather
from rules.games.game import Event, Game, Outcome, Scene, Script, Stat, ask
from rules.games.kit import Name, buttons, check_names, choose, finish
from rules.games.rolls import gun_actions
from rules.games.rolls.clothing import SHOOTING, SUCCESSES_TO_ADJUST
from rules.games.rolls.gun_actions import Deed, TravellerState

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


class ColdRolls(Game[Expedition]):
    """Plays an expedition's rolls one after another."""

    name = "cold-rolls"
    title = "Single rolls in the cold"
    setup_model = Expedition
    in_console = False

    def __init__(self, setup: Expedition) -> None:
        super().__init__(setup)
        self.party = [
            TravellerState(sheet, number, setup, sheet.skills, sheet.used_to, sheet.successes)
            for number, sheet in enumerate(setup.fighters, 1)
        ]
        self.ground = Ground(setup.distance_yards, setup.settings)

    @classmethod
    def example(cls) -> Mapping[str, Any]:
        gary = Draw.example()["fighters"][0]
        return {"distance_yards": 10, "temperature_c": -25, "fighters": [{**gary, "bundled": True}]}

    def players(self) -> tuple[str, ...]:
        return tuple(person.name for person in self.party)

    def play(self) -> Script[Outcome]:
        for number in range(1, MOST_TURNS + 1):
            turn = f"t{number}"
            choices = {
                f"f{person.number}-{deed}": (person, deed)
                for person in self.party
                for deed in self._deeds(person)
            }
            labels = {
                key: f"{person.name} {'rolls another skill' if deed == 'roll' else gun_actions.WORDS[deed]}"
                for key, (person, deed) in choices.items()
            }
            # Left to its defaults, the game shows one roll and ends.
            default = next(iter(labels), "done") if number == 1 else "done"
            picked = yield from choose(
                f"{turn}.next", None, "What next?", {**labels, "done": "Finish"}, default
            )
            if picked == "done":
                break
            yield from self._do(turn, *choices[picked])
        carry = {person.name: person.carried() for person in self.party}
        notes = list(weather.remarks(self.setup))
        return (yield from finish((), "The party moves on.", carry=carry, notes=notes))

    def scene(self) -> Scene:
        shown = tuple(cards.card(person, self._stats(person)) for person in self.party)
        return Scene(self.title, shown, cards.surroundings(self.ground, self.setup))

    def _skills(self, person: TravellerState) -> Mapping[str, int]:
        return self.setup.fighters[person.number - 1].skills

    def _stats(self, person: TravellerState) -> list[Stat]:
        clothing = person.clothing
        stats = [
            cards.chance_stat(self.ground.chance(person, clumsy=clothing.hampers(SHOOTING, duress=False)))
        ]
        for skill, total in self._skills(person).items():
            percent, why = clothing.chance(skill, total, duress=False)
            stats.append(Stat(skill, f"{percent}%", why))
        if clothing.worn:
            progress = tuple(
                f"{skill}: {clothing.successes[skill]} of {SUCCESSES_TO_ADJUST} successes"
                for skill in person.skills
                if skill not in clothing.used_to
            )
            used_to = ", ".join(sorted(clothing.used_to)) or "nothing yet"
            stats.append(
                Stat("Used to clothing for", used_to, (*progress, "The penalty returns under duress"))
            )
        return stats

    def _deeds(self, person: TravellerState) -> list[Deed | Literal["roll"]]:
        possible: list[Deed | Literal["roll"]] = [*person.possible_deeds()]
        if self._skills(person) and not person.out:
            possible.insert(int("shoot" in possible), "roll")
        return possible

    def _do(self, turn: str, person: TravellerState, deed: Deed | Literal["roll"]) -> Script[None]:
        for one in self.party:
            one.start_round()
        if deed == "shoot":
            yield from self._shoot(turn, person)
        elif deed == "roll":
            yield from self._roll(turn, person)
        else:
            yield from person.do(turn, deed, [it for it in self.party if it is not person and not it.out])

    def _shoot(self, turn: str, person: TravellerState) -> Script[None]:
        distance = declarations.distance_field(self.ground)
        choice = Choice(throws.key(turn, person, "aim"), None, f"{person.name}'s shot", (distance, _duress()))
        answer = yield from ask(choice)
        self.ground = self.ground.moved_to(answer[distance.name])
        yield from person.shoot(turn, self.ground, answer["duress"] == "yes")

    def _roll(self, turn: str, person: TravellerState) -> Script[None]:
        skills = self._skills(person)
        fields = (buttons("skill", "Skill", {skill: skill for skill in skills}), _duress())
        answer = yield from ask(
            Choice(throws.key(turn, person, "skill"), None, f"{person.name}'s roll", fields)
        )
        skill = answer["skill"]
        percent, why = person.clothing.chance(skill, skills[skill], answer["duress"] == "yes")
        roll = percentile(
            (yield from ask(throws.percentile_throw(throws.key(turn, person, "roll"), person, skill)))
        )
        success = succeeds(roll, percent)
        data = {"name": person.name, "skill": skill, "chance": percent, "roll": roll, "success": success}
        text = f"{person.name} {'makes' if success else 'fails'} the {skill} roll."
        yield Event("roll", text, data, (*why, f"Rolled {roll} and needed {min(percent, 99)} or less"))
        if success:
            yield from person.clothing.practise(skill, roll, percent)


def _duress() -> Field:
    return buttons("duress", "Under duress?", {"no": "No", "yes": "Yes: hurried or surprised"})


GAME = ColdRolls
