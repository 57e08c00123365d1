"""Turns "Gary, Spot Hidden" into a roll, from the roster and from what the table remembers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import Field

from rules.campaign.characters import Character
from rules.campaign.choices import Choices
from rules.campaign.skills import SANITY, rollable
from rules.errors import RulesError
from rules.games.attributes import MOST_SKILL
from rules.games.draw.setup import Distance
from rules.games.guns import Gun
from rules.games.kit import fold
from rules.games.notation import MOST_DICE
from rules.games.rolls.clothing import is_physical
from rules.games.rolls.game import traveller
from rules.games.rolls.gun_actions import Deed
from rules.games.rolls.levels import Difficulty
from rules.games.rolls.names import HIDDEN_ROLL, ROLL
from rules.games.rolls.setup import ClothingWorn, ColdDeed, ExtraDice, Label, SanityLoss
from rules.games.rolls.turns import LARGEST_CUP, SHAPES, OwnedDice
from rules.referee.commands import Start
from rules.store.documents import Collection
from rules.validation import Strict, validate
from rules.wire.public import Player, SeatState
from rules.wire.seats import MAX_DICE_IN_CUP, MAX_DICE_READ

KEEPER = "The Keeper"  # Who rolls when no character does, and who throws a hidden roll.
COLD_KIT = ("clothing_waived", "winter_oil", "cut_guard")


class RollerHabits(Strict):
    """What is remembered of one person's rolls. None leaves a thing at its default."""

    owned: OwnedDice | None = None
    bundled: bool | None = None
    in_party: bool | None = None


class RollGround(Strict):
    edition: Literal["7th", "classic"] = "7th"
    temperature_c: float | None = Field(None, ge=-273, le=100, title="Temperature (°C)")  # None for mild.
    distance_yards: Distance = Field(15, title="Distance (yards)")


class RollMemory(Strict):
    ground: RollGround = Field(default_factory=RollGround)
    habits: dict[str, RollerHabits] = Field(default_factory=dict)  # By name.


ROLL_MEMORY = Collection("rolls", RollMemory, "what is remembered of the rolls at {name}")


class RollWish(Strict):
    """A skill, an expression or a deed in the cold."""

    skill: Label = Field("", title="Skill")
    dice: str = Field("", max_length=200, title="Dice")
    deed: Deed | None = None
    difficulty: Difficulty = "regular"
    bonus: ExtraDice = 0
    penalty: ExtraDice = 0
    sanity_loss: SanityLoss = Field("0/0", title="Sanity loss")
    duress: bool = False
    hidden: bool = False


@dataclass(frozen=True)
class RollPlanner:
    """One table's roster, seats and memory, at one moment."""

    characters: Mapping[str, Character]
    guns: Mapping[str, Gun]
    choices: Choices
    memory: RollMemory
    seats: Mapping[str, SeatState]

    def habits(self, name: str) -> RollerHabits:
        return self.memory.habits.get(name) or RollerHabits()

    def remembered(self, name: str) -> Player | None:
        kept = next((it for it in self.choices.players if it.name == name), None)
        return kept and Player(**kept.model_dump(include=set(Player.model_fields)))

    def player(self, name: str) -> Player:
        """Where they last sat, and how they threw. The referee rolls for somebody new."""
        return self.remembered(name) or Player(name=name, dice="rolled")

    @property
    def askable(self) -> list[Player]:
        """Everyone with a seat or real dice, and then the rest of the roster."""
        seated = (it.name for it in self.choices.players if it.seat or it.dice != "rolled")
        names = dict.fromkeys((*seated, *(it.name for it in self.characters.values())))
        return list(map(self.player, names))

    def called(self, name: str) -> Player | None:
        """Whoever goes by that name, in any letter case."""
        alike = [it for it in self.askable if fold(it.name) == fold(name)]
        return min(alike, key=lambda it: it.name != name, default=None)

    def sitting_at(self, seat: str, in_duel: tuple[Player, ...], name: str) -> Player:
        """Whoever last had that seat. If nobody has, they go by `name`, and throw as suits the seat."""
        latest = [self.remembered(it.name) or it for it in (*self.choices.players, *in_duel)]
        if there := [it for it in latest if it.seat == seat]:
            return there[-1]
        state = self.seats.get(seat)
        if state and state.link == "touch":
            return Player(name=name, seat=seat, dice="rolled")
        return Player(name=name, seat=seat, dice="camera" if state and state.reads_dice else "typed")

    def named(self, name: str) -> Character | None:
        return next((it for it in self.characters.values() if it.name == name), None)

    def in_party(self, name: str) -> bool:
        chosen, player = self.habits(name).in_party, self.player(name)
        return bool(player.seat or player.dice != "rolled") if chosen is None else chosen

    @property
    def party(self) -> list[Character]:
        return [it for it in self.characters.values() if self.in_party(it.name) and it.state == "standing"]

    def owned(self, player: Player) -> OwnedDice:
        """Unless told, a camera expects one set of dice. Whoever types can throw a die again unasked."""
        usual = dict.fromkeys(SHAPES, 1 if player.dice == "camera" else MOST_DICE)
        return usual | (self.habits(player.name).owned or {})

    def bundled(self, character: Character) -> bool:
        chosen = self.habits(character.name).bundled
        return bool(self._kit(character)[1].get("bundled")) if chosen is None else chosen

    def possible_deeds(self, character: Character) -> list[Deed]:
        if self.memory.ground.temperature_c is None or character.state != "standing":
            return []
        cold = validate(ColdDeed, self._cold(character), character.name)
        return traveller(cold, self._clothing(character, duress=False)).possible_deeds()

    def start(self, player: Player, setup: Mapping[str, Any], hidden: bool, keeper: bool = True) -> Start:
        """Fits the roll to the player's cup and dice."""
        owned, seat = self.owned(player), self.seats.get(player.shows_at or "")
        cup: dict[str, Any] = {"holds": MAX_DICE_READ, "owned": owned}
        if player.dice == "camera":
            cup["holds"] = max(2, seat.most_dice) if seat else MAX_DICE_IN_CUP
        elif player.dice == "rolled":
            cup = {"holds": LARGEST_CUP}
        owns = tuple(int(shape[1:]) for shape in SHAPES if shape != "tens" and owned[shape])
        thrower = {"name": setup["name"], "owns": owns, "follow_ups": "thrown"}
        return Start(
            game=HIDDEN_ROLL if hidden else ROLL,
            setup={**setup, "cup": cup},
            players=(player.model_copy(update=thrower | {"dice_set": player.dice_set or player.name}),),
            keeper=keeper,
        )

    def for_keeper(self, character: Character | None, wish: RollWish) -> Start:
        name = character.name if character else KEEPER
        player = self.player(KEEPER if wish.hidden else name)
        if wish.hidden and player.dice == "rolled":
            player = Player(name=KEEPER, dice="rolled")  # No page would tell them to shake their phone.
        return self.start(player, self.setup(name, character, wish), wish.hidden)

    def setup(self, name: str, character: Character | None, wish: RollWish) -> dict[str, Any]:
        setup: dict[str, Any] = {"name": name, "edition": self.memory.ground.edition}
        setup |= wish.model_dump(include={"difficulty", "bonus", "penalty"})
        if not wish.skill and not wish.deed:
            return setup | {"dice": wish.dice}
        if character is None:
            raise RulesError("Only a character on the roster can roll that.")
        setup["character"] = character.id
        clothing = self._clothing(character, wish.duress).model_dump(mode="json")
        if wish.deed:
            return setup | {"cold": self._cold(character) | {"deed": wish.deed}, "clothing": clothing}
        if (total := rollable(character).get(wish.skill)) is None:
            raise RulesError(f"{name} has no {wish.skill}. Add it to their sheet.")
        setup |= {"label": wish.skill, "skill": min(total, MOST_SKILL), "luck": character.luck}
        if wish.skill == SANITY:
            return setup | {"sanity_loss": wish.sanity_loss}
        hampered = self.memory.ground.temperature_c is not None and is_physical(wish.skill)
        worn = self.bundled(character) and not self._kit(character)[1].get("clothing_waived")
        return setup | {"clothing": clothing if hampered and worn else None}

    def _kit(self, character: Character) -> tuple[str | None, Mapping[str, Any]]:
        """The gun and the clothing that they last took to a showdown."""
        pick = next((it for it in self.choices.picks if it.character == character.id), None)
        return (pick.gun_for(character, self.guns), pick.state) if pick else (None, {})

    @staticmethod
    def _clothing(character: Character, duress: bool) -> ClothingWorn:
        kept = {key: character.kept[key] for key in ("used_to", "successes") if key in character.kept}
        return validate(ClothingWorn, kept | {"duress": duress}, character.name)

    def _cold(self, character: Character) -> dict[str, Any]:
        gun, state = self._kit(character)
        fighter = character.in_fight(self.guns, gun) | {key: state[key] for key in COLD_KIT if key in state}
        fighter.pop("side", None)
        return {
            **self.memory.ground.model_dump(exclude={"edition"}),
            "fighter": fighter | {"bundled": self.bundled(character)},
            "skills": list(filter(is_physical, rollable(character))),
        }
