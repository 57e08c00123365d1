"""Whatever happens at a table, in whatever order, its journal replays to what it shows and has said."""

import math
from contextlib import suppress
from dataclasses import astuple

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from pydantic import TypeAdapter

from rules.errors import RulesError
from rules.games import catalogue
from rules.games.rolls.names import ROLL_GAMES
from rules.referee.commands import Again, Answer, Correct, Recast, Roll, Undo
from rules.referee.hubs import OFFLINE_AFTER_S
from rules.store.audit import announced, discrepancy
from rules.store.entries import Entry, Told
from rules.store.record import DuelRecord, subject
from rules.wire.message import Status
from rules.wire.public import MAX_SHOWN, Player, State
from rules.wire.seats import MAX_SECONDS, Pulse, ReadDie, Reveal, SeatReport, Slam
from support.games import any_answer
from support.table import Saloon, fighter, showdown

ENTRY = TypeAdapter(Entry)
THREE = [fighter(name) for name in ("Gary", "Ed", "Louis")]
DUELS = [
    ("draw", showdown()),
    ("draw", showdown(after_round="auto", settings={"bell": True})),
    ("draw", showdown(fighter("Gary", fan=3), fighter("Ed"), after_round="ask")),
    ("draw", showdown(*THREE, after_round="auto")),
    *((name, dict(game.example())) for name, game in catalogue.games().items() if name not in ROLL_GAMES),
]

places = st.integers(0, 1)
seeds = st.randoms(use_true_random=True)
ways = st.sampled_from(["camera", "camera", "typed", "rolled"])
junk = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(["Gary", "first", "\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.fixed_dictionaries(dict.fromkeys(("first", "slammed", "false_starts"), inner))
    ),
    max_leaves=4,
)


class Evening(RuleBasedStateMachine):
    @initialize(duel=st.sampled_from(DUELS), keeper=st.booleans(), way=ways)
    def start(self, duel, keeper, way):
        self.saloon, self.sent, self.stored = Saloon(patience_s=3), [], []
        game, setup = duel
        cast = zip(catalogue.start(game, setup).players(), self.saloon.seats, ("camera", way), strict=False)
        players = [Player(name=name, seat=seat.id, dice=dice, owns=(6, 10, 20)) for name, seat, dice in cast]
        self.saloon.start(setup, players, game, keeper=keeper, window_s=0.4)

    def command(self, command):
        with suppress(RulesError):
            self.saloon.command(command)

    @rule(seconds=st.sampled_from([0.001, 0.02, 0.5, 3.5]))
    def wait(self, seconds):
        self.saloon.wait(seconds)

    @rule(hub=st.sampled_from(["west", "east"]), delay=st.sampled_from([0.002, 0.002, 0.3, math.inf]))
    def delay(self, hub, delay):
        self.saloon.delay[hub] = delay

    @rule(place=places)
    def slam(self, place):
        if (seat := self.saloon.seats[place]).ask and seat.slammed is None:
            self.sent.append((seat.hub, seat.slam()))

    @rule(place=places, rng=seeds, doubted=st.sampled_from([(), (), (0,)]))
    def lift(self, place, rng, doubted):
        if (seat := self.saloon.seats[place]).ask:
            values = [rng.choice(die.faces) for die in seat.order.dice]
            self.sent.append((seat.hub, seat.lift(*values, doubted=doubted)))
            self.saloon.wait(0.01)

    @rule(rng=seeds, steps=st.integers(1, 8))
    def play_on(self, rng, steps):
        for _ in range(steps):
            duel = self.saloon.duel
            if duel and duel.asks and not duel.asks[0].race:
                self.answer(rng)
            for place in (0, 1):
                if duel and duel.phase in ("facedown", "window"):
                    self.slam(place)
            self.saloon.wait(0.05)

    @rule(place=places, condition=st.sampled_from([{"dice": "spoilt"}, {"sensors": ()}, {"ready": False}]))
    def falter(self, place, condition):
        seat = self.saloon.seats[place]
        before = {key: seat.condition.get(key, "none") for key in condition}
        seat.set(**condition)
        self.saloon.wait(0.05)
        seat.set(**before)

    @rule(rng=seeds)
    def resend(self, rng):
        for hub, event in rng.sample(self.sent, min(3, len(self.sent))):
            hub.send(event)

    @rule(place=places)
    def reboot(self, place):
        self.saloon.seats[place].hub.reboot()

    @rule()
    def restart(self):
        before = self.saloon.duel
        self.saloon.restart()
        if before and before.outcome:
            assert self.saloon.duel == before

    @rule(rng=seeds)
    def answer(self, rng):
        if self.saloon.duel and self.saloon.duel.asks:
            asking = rng.choice(self.saloon.duel.asks)
            self.saloon.command(Answer(ask=asking.id, value=any_answer(subject(asking), rng)))

    @rule(kind=st.sampled_from([Roll, Again]), rng=seeds)
    def roll_or_ask_again(self, kind, rng):
        if self.saloon.duel and self.saloon.duel.asks:
            self.command(kind(ask=rng.choice(self.saloon.duel.asks).id))

    @rule(rng=seeds, how=st.sampled_from(["undo", "undo to", "correct", "correct"]))
    def revise(self, rng, how):
        if self.saloon.duel and self.saloon.duel.answers:
            answer = rng.choice(self.saloon.duel.answers)
            if how == "correct":
                self.saloon.command(Correct(key=answer.key, value=any_answer(subject(answer), rng)))
            else:
                self.command(Undo(key=answer.key if how == "undo to" else None))

    @rule(rng=seeds, way=ways, seat=st.sampled_from([None, "west/red", "east/blue"]))
    def recast(self, rng, way, seat):
        if self.saloon.duel and self.saloon.duel.players:
            name = rng.choice(self.saloon.duel.players).name
            self.command(Recast(player=Player(name=name, seat=seat, dice=way)))

    @rule(value=junk)
    def type_nonsense(self, value):
        if duel := self.saloon.duel:
            for asking in duel.asks[:1]:
                self.command(Answer.model_construct(ask=asking.id, value=value))
            for answer in duel.answers[:1]:
                self.command(Correct.model_construct(key=answer.key, value=value))

    @rule(place=places, rng=seeds, absurd=st.floats(-MAX_SECONDS, MAX_SECONDS))
    def talk_nonsense(self, place, rng, absurd):
        """Well-formed, and often with the very ids that the referee is waiting for."""
        seat = self.saloon.seats[place]
        boot, name = rng.choice([seat.hub.boot] * 3 + ["other"]), rng.choice([seat.name] * 3 + ["other"])
        ask = rng.choice([seat, *self.saloon.seats]).ask or "none"
        one, other = rng.choices([absurd, seat.hub.clock(), self.saloon.now], k=2)
        event = {"boot": boot, "seq": rng.randint(-1, 9), "seat": name, "ask": ask}
        condition = {"link": "usb", "sensors": (), "ready": True, "dice": rng.choice(["none", "spoilt"])}
        report = SeatReport(seat=name, ask=ask, complete=rng.choice([one, None]), **condition)
        dice = [
            ReadDie(value=rng.choice([-1, 0, 5, 10**30]), doubt=rng.choice([None, "", "?"])) for _ in "ab"
        ]
        nonsense = [
            Pulse(boot=boot, clock=one, probe=other, referee=self.saloon.table.boot, seats=[report]),
            Slam(earliest=min(one, other), latest=max(one, other), timed_by="frames", **event),
            Reveal(dice=dice[: rng.randint(0, 2)], picture=rng.choice(["é", "", "AAAA"]), **event),
            Status(online=rng.random() < 0.5, boot=boot),
        ]
        for message in rng.sample(nonsense, 2):
            seat.hub.send(message)
        self.saloon.wait(0.01)

    @invariant()
    def the_journal_replays_to_what_is_shown_and_what_was_said(self):
        saloon = self.saloon
        for _, place, entry in saloon.journal[len(self.stored) :]:
            assert place == len(self.stored)
            self.stored.append(ENTRY.validate_json(entry.model_dump_json()))
        record = DuelRecord(saloon.journal[0][0], self.stored)
        assert [it.announcement.id for it in self.stored if isinstance(it, Told)] == [
            it.id for it in saloon.said
        ]
        assert len({it.id for it in saloon.said}) == len(saloon.said)
        assert announced(self.stored) == record.progress.events
        assert discrepancy(record, self.stored) is None
        assert record.abandoned == (saloon.duel is None)
        if saloon.duel:
            shown = State.model_validate_json(saloon.state.model_dump_json()).duel
            assert [astuple(it)[:4] for it in shown.events] == [
                *map(astuple, record.progress.events[-MAX_SHOWN:])
            ]
            assert shown.announced == len(saloon.said)
            assert list(shown.answers) == record.standing[-MAX_SHOWN:]
            assert shown.outcome == record.progress.outcome
            assert [subject(it) for it in shown.asks] == record.progress.open

    def teardown(self):
        """Once the links are sound, a race that is open can be run."""
        if saloon := getattr(self, "saloon", None):
            saloon.delay = dict.fromkeys(saloon.delay, 0.002)
            saloon.greet()
            saloon.wait(OFFLINE_AFTER_S + 0.5)  # A stray boot that has taken a hub's name keeps it that long.
            if saloon.duel and saloon.duel.asks and saloon.duel.asks[0].race:
                saloon.command(Again(ask=saloon.duel.asks[0].id))
                saloon.wait(0.6)
                assert saloon.duel.phase != "readying"


TestEvening = Evening.TestCase
TestEvening.settings = settings(max_examples=30, stateful_step_count=30)
