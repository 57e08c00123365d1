"""Each standing answer is the last that a person gave or saw, and nothing else changes."""

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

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
seeds = st.randoms(use_true_random=True)
running = precondition(lambda self: self.saloon.duel)
asking = precondition(lambda self: self.saloon.duel and self.saloon.duel.asks)
answered = precondition(lambda self: self.saloon.duel and self.saloon.duel.answers)


class Fight(RuleBasedStateMachine):
    """The model is `known`: one value for each key. It learns only from what people do and are shown."""

    @initialize(duel=st.sampled_from(DUELS), keeper=st.booleans())
    def start(self, duel, keeper):
        self.saloon, self.duel, self.known = Saloon(patience_s=PATIENCE_S), duel, {}
        cast = zip(catalogue.start(*duel).players(), self.saloon.seats, strict=False)
        players = [Player(name=name, seat=seat.id, owns=(4, 6, 8, 10, 12, 20)) for name, seat in cast]
        self.saloon.start(duel[1], players, duel[0], keeper=keeper, window_s=0.8)
        self.see("referee")

    def see(self, *sources):
        """People see the referee's own answers to what was open. Those never replace one that stood."""
        for answer in self.saloon.duel.answers if self.saloon.duel else ():
            if answer.source in sources and answer.key not in self.standing():
                self.known[answer.key] = answer.value

    def standing(self):
        return {
            ask.key: self.known[ask.key] for ask in replay(catalogue.start(*self.duel), self.known).answered
        }

    def give(self, key, value, command):
        self.known[key] = value
        self.saloon.command(command)
        self.see("referee")

    @asking
    @rule(rng=seeds, times=st.integers(1, 4))
    def answer(self, rng, times):
        for _ in range(times):
            if asks := self.saloon.duel.asks:
                open_ask = rng.choice(asks)
                value = any_answer(subject(open_ask), rng)
                self.give(subject(open_ask).key, value, Answer(ask=open_ask.id, value=value))

    @asking
    @rule(rng=seeds, stall=st.booleans())
    def lift(self, rng, stall):
        open_ask = rng.choice(self.saloon.duel.asks)
        seat = next((seat for seat in self.saloon.seats if seat.ask == open_ask.id), None)
        if open_ask.throw and seat and seat.order.due and seat.order.dice:
            self.known[open_ask.throw.key] = values = any_answer(open_ask.throw, rng)
            seat.lift(*values)
            self.saloon.stall(100 * stall)
            self.see("referee")

    @precondition(lambda self: self.saloon.duel and self.saloon.duel.phase == "facedown")
    @rule(rng=seeds, then=st.sampled_from(["nothing", "reload", "restart", "stall"]))
    def draw(self, rng, then):
        saloon, race = self.saloon, self.saloon.duel.asks[0].race
        seated = {player.seat: player.name for player in saloon.duel.players}
        first, second = rng.sample(saloon.seats, 2)
        if race.bell or {*race.entrants} != {seated.get(first.id), seated.get(second.id)}:
            return
        first.slam()
        saloon.wait(0.3)
        {"reload": second.hub.reboot, "restart": saloon.restart, "stall": self.stall}.get(then, bool)()
        saloon.wait(2)
        self.known[race.key] = {"first": seated[first.id], "slammed": [seated[first.id]], "false_starts": []}
        self.see("referee")

    @answered
    @rule(rng=seeds)
    def correct(self, rng):
        answer = rng.choice(self.saloon.duel.answers)
        value = any_answer(subject(answer), rng)
        self.give(answer.key, value, Correct(key=answer.key, value=value))

    @answered
    @rule(rng=seeds, plain=st.booleans())
    def undo(self, rng, plain):
        duel = self.saloon.duel
        key = None if plain else rng.choice(duel.answers).key
        listed = duel.undo if plain else [key, *(it for it in duel.steps if duel.steps[it] > duel.steps[key])]
        if listed:
            self.known = {it: value for it, value in self.standing().items() if it not in listed}
            self.saloon.command(Undo(key=key, takes_back=listed))
            self.see("referee")

    @rule(place=st.integers(0, 1))
    def reload(self, place):
        self.saloon.seats[place].hub.reboot()
        self.saloon.wait(1)
        self.dawdled()

    @rule()
    def stall(self):
        self.saloon.stall(100)

    @running
    @rule()
    def restart(self):
        self.saloon.restart()

    @asking
    @rule()
    def dawdle(self):
        if not self.saloon.duel.asks[0].race:
            self.saloon.wait(3 * PATIENCE_S)
            self.dawdled()

    def dawdled(self):
        self.see("timeout", "referee")

    @invariant()
    def the_answers_are_the_models(self):
        if duel := self.saloon.duel:
            assert {answer.key: answer.value for answer in duel.answers} == self.standing()
        else:
            assert self.saloon.said[-1].text.endswith(
                ("keeps happening. The fight's off.", "drawing. The fight's off.")
            )


TestFight = Fight.TestCase
TestFight.settings = settings(max_examples=40, stateful_step_count=25, derandomize=True)
