"""One slam on the bell and one lift, with nothing at stake, for people who have never held a cup."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import model_validator

from rules.games.asks import PERCENTILE, Race, RaceResult, Throw
from rules.games.game import Card, Game, Outcome, Scene, Script, ask
from rules.games.kit import PERCENTILE_WORDS, Name, check_names, finish, setting
from rules.validation import Strict


class Learner(Strict):
    name: Name = setting("Stranger", "Name", "No two may have the same name.")


class PracticeSetup(Strict):
    players: tuple[Learner, ...] = setting(..., "Players", "Each has one cup.", min_length=1, max_length=8)

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        check_names(player.name for player in self.players)
        return self


class Practice(Game[PracticeSetup]):
    """Asks for one race and its dice, and names no winner."""

    name = "practice"
    title = "Practice slam"
    setup_model = PracticeSetup
    offered = False

    @classmethod
    def example(cls) -> Mapping[str, Any]:
        return {"players": [{"name": "Gary"}, {"name": "Ed"}]}

    def players(self) -> tuple[str, ...]:
        return tuple(player.name for player in self.setup.players)

    def play(self) -> Script[Outcome]:
        cups = tuple(
            Throw(f"p{place}.throw", who, "practice", PERCENTILE_WORDS, PERCENTILE)
            for place, who in enumerate(self.players(), 1)
        )
        race = yield from ask(Race("draw", "the practice slam", cups, bell=True))
        yield tuple(cup for cup in cups if cup.who in race["slammed"] + race["false_starts"])
        return (yield from finish((), _lesson(race)))

    def scene(self) -> Scene:
        return Scene(self.title, tuple(Card(name, "Just practising") for name in self.players()))


def _lesson(race: RaceResult) -> str:
    if race["false_starts"]:
        return "Mind the bell! Slam before it rings, and you fire last."
    return "That's the way! The next one is for real."


GAME = Practice
