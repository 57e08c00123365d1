"""Each standing answer is the last that a person gave or saw, and nothing else changes."""

from random import Random

import pytest

from rules.games import catalogue
from rules.games.replay import replay
from rules.referee.commands import Answer, Correct, Undo
from rules.store.record import subject
from rules.wire.public import Player
from support.games import any_answer
from support.table import Saloon, fighter, showdown

PATIENCE_S = 2
DUELS = [
    ("draw", showdown(fighter("Gary", hp=30), fighter("Ed", hp=30), after_round="auto")),
    ("draw", showdown(fighter("Gary", fan=3), fighter("Ed"), after_round="ask")),
    *((name, dict(catalogue.find(name).example())) for name in ("d20", "coffins")),
]
DEEDS = {
    "answer": 8,
    "lift": 4,
    "draw": 6,
    "correct": 5,
    "undo": 3,
    "reload": 1,
    "stall": 2,
    "restart": 1,
    "dawdle": 1,
}


class Fight:
    """The model is `known`, one value for each key. It learns only from what people do and are shown."""

    def __init__(self, duel, keeper, rng):
        self.saloon, self.duel, self.rng, self.known = Saloon(patience_s=PATIENCE_S), duel, rng, {}
        cast = zip(catalogue.start(*duel).players(), self.saloon.seats, strict=False)
        players = [Player(name=name, seat=seat.id, owns=(4, 6, 8, 10, 12, 20)) for name, seat in cast]
        self.saloon.start(duel[1], players, duel[0], keeper=keeper, window_s=0.8)

    @property
    def shown(self):
        return self.saloon.duel

    def standing(self):
        answered = replay(catalogue.start(*self.duel), self.known).answered
        return {ask.key: self.known[ask.key] for ask in answered}

    def see(self, *sources):
        """People see the referee's own answers to what was open. Those never replace one that stood."""
        for answer in self.shown.answers:
            if answer.source in sources and answer.key not in self.standing():
                self.known[answer.key] = answer.value

    def answer(self):
        if self.shown.asks:
            asking = self.rng.choice(self.shown.asks)
            self.known[subject(asking).key] = value = any_answer(subject(asking), self.rng)
            self.saloon.command(Answer(ask=asking.id, value=value))

    def lift(self):
        for asking in self.shown.asks:
            seat = next((seat for seat in self.saloon.seats if seat.ask == asking.id), None)
            if asking.throw and seat and seat.order.due and seat.order.dice:
                self.known[asking.throw.key] = values = any_answer(asking.throw, self.rng)
                seat.lift(*values)
                self.saloon.stall(self.rng.choice([0, 100]))
                return

    def draw(self):
        if self.shown.phase != "facedown":
            return
        race, seated = self.shown.asks[0].race, {player.seat: player.name for player in self.shown.players}
        first, second = self.rng.sample(self.saloon.seats, 2)
        if not race.bell and {*race.entrants} == {seated.get(first.id), seated.get(second.id)}:
            who = seated[first.id]
            self.known[race.key] = {"first": who, "slammed": [who], "false_starts": []}
            first.slam()
            self.saloon.wait(0.3)
            self.rng.choice([second.hub.reboot, self.restart, self.stall, lambda: None])()
            self.saloon.wait(2)

    def correct(self):
        if self.shown.answers:
            answer = self.rng.choice(self.shown.answers[-5:])
            self.known[answer.key] = value = any_answer(subject(answer), self.rng)
            self.saloon.command(Correct(key=answer.key, value=value))

    def undo(self):
        steps = self.shown.steps
        key = self.rng.choice([None, None, *[*steps][-4:]])
        listed = [key, *(it for it in steps if steps[it] > steps[key])] if key else self.shown.undo
        if listed:
            self.known = {it: value for it, value in self.standing().items() if it not in listed}
            self.saloon.command(Undo(key=key, takes_back=listed))

    def reload(self):
        self.restart()  # That starts every wait afresh, so nobody's time can run out here.
        self.rng.choice(self.saloon.seats).hub.reboot()
        self.saloon.wait(1.2)

    def stall(self):
        self.saloon.stall(100)

    def restart(self):
        self.saloon.restart()

    def dawdle(self):
        if self.shown.asks and not self.shown.asks[0].race:
            self.saloon.wait(max(0, (self.shown.asks[0].deadline or 0) - self.saloon.now) + 0.1)
            self.see("timeout", "referee")


@pytest.mark.parametrize("keeper", [True, False])
@pytest.mark.parametrize("duel", DUELS, ids=["rounds", "fanning", "d20", "coffins"])
def test_in_any_order_the_answers_are_the_models(duel, keeper):
    for seed in range(2):
        rng = Random(seed)
        fight = Fight(duel, keeper, rng)
        deeds = rng.choices([*DEEDS], [*DEEDS.values()], k=70)
        for done, deed in enumerate(deeds, 1):
            getattr(fight, deed)()
            fight.see("referee")
            assert {it.key: it.value for it in fight.shown.answers} == fight.standing(), (seed, deeds[:done])
