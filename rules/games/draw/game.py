"""A whole showdown: its rounds, and who has won."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from rules.games.asks import Ask, Choice
from rules.games.draw import cards, narration, weather
from rules.games.draw.between_rounds import BetweenRounds, sides_standing
from rules.games.draw.round import Round
from rules.games.draw.setup import MOST_ROUNDS, Showdown
from rules.games.draw.shooter import Shooter
from rules.games.draw.version1 import Version1BetweenRounds
from rules.games.game import Event, Game, Outcome, Scene, Script, Stat
from rules.games.kit import listed, roll, verb

EXAMPLE_GUN = {
    "name": ".45 Peacemaker",
    "action": "single",
    "size": "pistol",
    "damage": "1d10+2",
    "range_yards": 15,
    "malfunction": 99,
}


class Draw(Game[Showdown]):
    """Plays rounds until one side is left, and lets the Keeper step in between them."""

    name = "draw"
    title = "Draw!"
    setup_model = Showdown
    from_roster = True

    def __init__(self, setup: Showdown) -> None:
        super().__init__(setup)
        self.between_rounds = (Version1BetweenRounds if setup.rules_version == 1 else BetweenRounds)(setup)
        self.shooters: list[Shooter] = self.between_rounds.shooters
        self.rounds: list[Round] = []

    @classmethod
    def example(cls) -> Mapping[str, Any]:
        return {
            "distance_yards": 15,
            "fighters": [
                {"name": "Gary", "dex": 14, "siz": 13, "hp": 12, "skill": 65, "gun": dict(EXAMPLE_GUN)},
                {"name": "Ed", "dex": 12, "siz": 13, "hp": 12, "skill": 50, "gun": dict(EXAMPLE_GUN)},
            ],
        }

    def players(self) -> tuple[str, ...]:
        return tuple(shooter.name for shooter in self.shooters)

    def scenario_answer(self, request: Ask, written: Any) -> Any:
        """A file need not say that the dropped stay down, or that a fighter carries on as before."""
        usual = written is None and request.key.endswith((".dropped", "declare", ".targets"))
        return request.defaults if usual and isinstance(request, Choice) else written

    def play(self) -> Script[Outcome]:
        while True:
            number = len(self.rounds) + 1
            self.rounds.append(Round(number, self.shooters, self.between_rounds.ground))
            yield from self.rounds[-1].play()
            if len(sides_standing(self.shooters)) < 2 and self.setup.after_round == "ask":
                yield from self.between_rounds.before_naming_a_winner(number)
            if len(sides := sides_standing(self.shooters)) < 2:
                why = "Only one side is left standing" if sides else "Everybody is out"
                return (yield from self._finish(sides[0] if sides else None, why))
            if self._is_last_round():
                if self.setup.after_round == "auto":
                    return (yield from self._finish(*(yield from self._tiebreak(sides))))
                return (yield from self._finish(None, "More than one side still stands"))
            yield self._result(self._outcome(None), "More than one side still stands", final=False)
            if self.setup.after_round == "auto":
                self.between_rounds.carry_on()
            elif not (yield from self.between_rounds.ask_keeper(number)):
                return (yield from self._finish_between_rounds())

    def scene(self) -> Scene:
        number, ground = max(1, len(self.rounds)), self.between_rounds.ground
        shown = (
            cards.card(one, cards.showdown_stats(one, narration.first_target(one, self.shooters), ground))
            for one in self.shooters
        )
        heading = self.title if number == 1 else f"{self.title} Round {number}"
        for_fun = [Stat("Just for fun", "No wound lasts")] * self.setup.just_for_fun
        return Scene(heading, tuple(shown), (*cards.surroundings(ground, self.setup), *for_fun))

    def _is_last_round(self) -> bool:
        if self.setup.after_round != "auto":
            return self.setup.after_round == "stop" or len(self.rounds) == MOST_ROUNDS
        armed = any(not one.out and one.condition in ("ready", "jammed") for one in self.shooters)
        return len(self.rounds) == self.setup.max_rounds or not armed

    def _tiebreak(self, sides: list[object]) -> Script[tuple[object, str]]:
        """The side that did most damage; then the one that drew first most often; then lots."""
        damage: Counter[object] = Counter()
        firsts: Counter[object] = Counter()
        for played in self.rounds:
            firsts.update(one.side for one in self.shooters if one.name == played.first)
            for shot in played.shots:
                damage[shot.by.side] += shot.damage if played.by_name[shot.at].side != shot.by.side else 0
        for score, merit in ((damage, "damage done"), (firsts, "first draws")):
            ranked = sorted((score[side] for side in sides), reverse=True)
            sides = [side for side in sides if score[side] == ranked[0]]
            if len(sides) == 1:
                return sides[0], f"Tiebreak on {merit}: {ranked[0]} against {ranked[1]}"
        lot = yield from roll("tiebreak", None, "drawing lots", len(sides))
        return sides[lot - 1], "Level on damage done and on first draws, so lots were drawn"

    def _finish(self, side: object, why: str) -> Script[Outcome]:
        outcome = self._outcome(side)
        yield self._result(outcome, why, final=True)
        return outcome

    def _finish_between_rounds(self) -> Script[Outcome]:
        """The last round's result has been told, so this one is marked as a repeat."""
        sides = sides_standing(self.shooters)
        if len(sides) > 1:
            outcome = replace(self._outcome(None), text="The guns go back in their holsters.")
        else:
            outcome = self._outcome(sides[0] if sides else None)
        yield Event("result", outcome.text, {**outcome.data, "final": True, "repeat": True})
        return outcome

    def _result(self, outcome: Outcome, why: str, *, final: bool) -> Event:
        states = (f"{one.name}: {one.state}, {one.hp} of {one.max_hp} hit points" for one in self.shooters)
        return Event("result", outcome.text, {**outcome.data, "final": final}, (why, *states))

    def _outcome(self, side: object) -> Outcome:
        winners = [one.name for one in self.shooters if one.side == side]
        standing = [one.name for one in self.shooters if not one.out]
        if winners:
            on_points = len(sides_standing(self.shooters)) > 1
            text = f"{verb(winners, 'win')}{' on the tiebreak' if on_points else ''}."
        elif standing:
            text = f"The smoke clears. {listed(standing)} are still standing."
        else:
            text = "Nobody is left standing."
        data = {
            "shots": [narration.record(shot) for shot in self.rounds[-1].shots],
            "fighters": {
                one.name: {"quick_draw": one.quick_draw, "total": one.total, "out": one.out, **one.lasting()}
                for one in self.shooters
            },
            "round": len(self.rounds),
            "winners": winners,
            "carry": {one.name: one.carried() for one in self.shooters},
            "notes": list(weather.remarks(self.setup)),
        }
        return Outcome(tuple(winners), text, data)
