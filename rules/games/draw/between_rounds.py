"""The time between rounds, when the Keeper is in charge and the fighters declare again."""

from collections.abc import Mapping
from typing import Any

from rules.games.asks import Choice, Field
from rules.games.draw import changes, declarations
from rules.games.draw.chance import Ground
from rules.games.draw.setup import MOST_FIGHTERS, Fighter, Showdown
from rules.games.draw.shooter import Shooter
from rules.games.game import Script, ask
from rules.games.kit import buttons, numbered

MOST_CHANGES = 50  # Between any two rounds.
DROPPED = {"down": "Stays down", "fights": "Fights on"}


def sides_standing(shooters: list[Shooter]) -> list[object]:
    return list(dict.fromkeys(shooter.side for shooter in shooters if not shooter.out))


class BetweenRounds:
    """Holds who is in the fight and the ground that they stand on, and changes both between rounds."""

    def __init__(self, setup: Showdown) -> None:
        self.setup = setup
        self.ground = Ground(setup.distance_yards, setup.settings)
        self.shooters: list[Shooter] = []
        for fighter in setup.fighters:
            self._admit(fighter)
        self._aim()

    def carry_on(self) -> None:
        """Everybody declares what they did before, as nearly as they can."""
        for shooter in self.shooters:
            if not shooter.out:
                declarations.declare_again(shooter)
        self._aim()

    def before_naming_a_winner(self, number: int) -> Script[None]:
        """Asks about the dropped, if one of them could keep a side from being beaten."""
        standing = sides_standing(self.shooters)
        if any(shooter.side not in standing for shooter in self._dropped()):
            choice = Choice(f"r{number}.dropped", None, "Do the dropped fight on?", self._dropped_fields())
            yield from self._raise_dropped((yield from ask(choice)))

    def ask_keeper(self, number: int) -> Script[bool]:
        """What follows round `number`. Returns whether there is another."""
        for step in range(1, MOST_CHANGES + 2):
            field = buttons("next", "What now?", self._options(step), "stop")
            answer = yield from ask(Choice(numbered(f"r{number}.next", step), None, field.label, (field,)))
            key = f"r{number}.{answer['next']}{step}"
            if answer["next"] == "join":
                fighter, reason = yield from changes.ask_who_joins(key, self.shooters, self.setup)
                if fighter:
                    yield changes.joined(self._admit(fighter), reason)
            elif answer["next"] == "change":
                yield from changes.ask_change(key, self.shooters, self.ground)
            else:
                break
            self.ground.forget()
            self._aim()
        if answer["next"] == "stop":
            return False
        if answer["next"] == "facedown":
            yield from self._new_facedown(number + 1)
        else:
            self.carry_on()
        return self._contested()

    def _options(self, step: int) -> dict[str, str]:
        options = {}
        if len({it.side for it in self.shooters if not it.out or it.state == "dropped"}) > 1:
            options["facedown"] = "A new facedown"
        if self._contested():
            options["again"] = "The same again"
        if step <= MOST_CHANGES:
            options["change"] = "Change a fighter"
            if len(self.shooters) < MOST_FIGHTERS:
                options["join"] = "Somebody joins"
        return options | {"stop": "End the fight"}

    def _new_facedown(self, number: int) -> Script[None]:
        distance = declarations.distance_field(self.ground)
        fields = (distance, *self._dropped_fields())
        answer = yield from ask(Choice(f"r{number}.declare", None, f"Set up round {number}", fields))
        self.ground = self.ground.moved_to(answer[distance.name])
        yield from self._raise_dropped(answer)
        if self._contested():
            self.carry_on()
            yield from declarations.ask_each(number, self.shooters, self.ground)
        self._aim()  # A target may have fled.

    def _contested(self) -> bool:
        return len(sides_standing(self.shooters)) > 1

    def _admit(self, fighter: Fighter) -> Shooter:
        shooter = Shooter(fighter, len(self.shooters) + 1, self.setup, fighter, fighter.team)
        if self.setup.just_for_fun:
            shooter.character = None
        if self._starts_out(fighter):
            shooter.fall("unconscious")
        self.shooters.append(shooter)
        return shooter

    def _starts_out(self, fighter: Fighter) -> bool:
        return fighter.starts_out

    def _aim(self) -> None:
        if self._contested():
            declarations.spread_targets(self.shooters)

    def _dropped(self) -> list[Shooter]:
        return [shooter for shooter in self.shooters if shooter.state == "dropped"]

    def _dropped_fields(self) -> tuple[Field, ...]:
        return tuple(buttons(f"f{it.number}", it.name, DROPPED) for it in self._dropped())

    def _raise_dropped(self, answer: Mapping[str, Any]) -> Script[None]:
        for shooter in self._dropped():
            if answer[f"f{shooter.number}"] == "fights":
                yield changes.come_back(shooter, "")
        self._aim()
