"""The challenge, the called shots, and the ordinary fight that a third party makes of it."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

from rules.games.asks import Choice, Field
from rules.games.d20.called_shots import CALLS, EFFECTS, TERMS, USUAL_CALL, CalledShot, offered
from rules.games.d20.initiative import Initiative
from rules.games.d20.setup import CUT_IN, DELAY, GIVE_UP, D20Setup, Duellist
from rules.games.game import Card, Event, Game, Outcome, Scene, Script, Stat, ask
from rules.games.kit import buttons, choose, finish, listed, numbered, roll, verb

OUT = ("dead", "knocked out", "gave up")
BEYOND_A_D20 = 21


class D20Duel(Game[D20Setup]):
    """One duel by the d20 rules, from the challenge to its end."""

    name = "d20"
    title = "The d20 duel"
    setup_model = D20Setup

    def __init__(self, setup: D20Setup) -> None:
        super().__init__(setup)
        self._initiative = Initiative(setup)
        self._duelling = setup.opening == "duel"
        self._stamina = {fighter.name: fighter.stamina for fighter in setup.fighters}
        self._states = dict.fromkeys(self._stamina, "standing")
        self._chart: dict[tuple[str, str], int] = {}
        self._shots: list[dict[str, Any]] = []
        self._round = 0
        self._acted: set[str] = set()
        self._delayed: set[str] = set()
        self._duel_won_by: Duellist | None = None

    @classmethod
    def example(cls) -> Mapping[str, Any]:
        fighters = (
            Duellist(name="Cassidy", side="Law", player=True, level=2, fighting=2, defence=5),
            Duellist(name="Black Bart", side="Gang", level=3, fighting=3, defence=4, stamina=9),
            Duellist(name="Deputy Rose", side="Law", player=True, defence=2, gun="long gun"),
        )
        return D20Setup(fighters=fighters).model_dump(mode="json")

    def players(self) -> tuple[str, ...]:
        return tuple(self._stamina)

    def play(self) -> Script[Outcome]:
        if self._duelling and (refusers := (yield from self._challenge())):
            return (yield from self._finish([], f"{listed(refusers)} won't have it. No duel.", "refused"))
        yield from self._initiative.begin(self.setup.fighters[:2] if self._duelling else self.setup.fighters)
        while self._round < self.setup.rounds and not self._settled():
            self._round += 1
            self._acted, self._delayed = set(), set()
            while not self._settled() and (waiting := self._yet_to_act()):
                yield from self._turn(waiting[0])

        if self._duel_won_by:
            winner = self._duel_won_by.name
            foul = ", but broke the terms" if self._shots[-1]["foul"] else ""
            return (yield from self._finish([winner], f"{winner} wins the duel{foul}.", "duel"))
        if not self._settled():
            return (yield from self._finish([], "The light fails, and nothing is settled.", "unsettled"))
        winners = [fighter.name for fighter in self._standing()]
        text = f"{verb(winners, 'win')} the fight."
        return (yield from self._finish(winners, text, "fight"))

    def _challenge(self) -> Script[list[str]]:
        pair = [fighter.name for fighter in self.setup.fighters[:2]]
        terms = TERMS[self.setup.terms]
        yield Event("challenge", f"{pair[0]} calls out {pair[1]}: a duel {terms}.", {"duellists": pair})
        reply = buttons("choice", f"A duel {terms}?", {"yes": "Accept", "no": "Refuse"})
        replies = yield tuple(Choice(f"accept.{name}", name, reply.label, (reply,)) for name in pair)
        refusers = [name for name, answer in zip(pair, replies, strict=True) if answer["choice"] == "no"]
        if not refusers:
            yield Event("accepted", "Both agree. Clear the street.", {"terms": self.setup.terms})
        return refusers

    def _standing(self) -> list[Duellist]:
        return [fighter for fighter in self._initiative.order if self._states[fighter.name] not in OUT]

    def _yet_to_act(self) -> list[Duellist]:
        return [fighter for fighter in self._standing() if fighter.name not in self._acted]

    def _foes(self, fighter: Duellist) -> list[Duellist]:
        return [other for other in self._standing() if other.team != fighter.team]

    def _onlookers(self) -> list[Duellist]:
        return [fighter for fighter in self.setup.fighters if fighter not in self._initiative.order]

    def _settled(self) -> bool:
        return self._duel_won_by is not None or len({fighter.team for fighter in self._standing()}) < 2

    def _key(self, fighter: Duellist, what: str) -> str:
        return f"round{self._round}.{fighter.name}.{what}"

    def _turn(self, fighter: Duellist) -> Script[None]:
        """Asks again after each intruder, until the fighter acts, delays or is shot down."""
        for nth in count(1):
            picked = yield from self._choose_act(fighter, nth)
            if picked != CUT_IN:
                break
            yield from self._cut_in(fighter, nth)
            if self._settled() or self._states[fighter.name] in OUT:
                return
        if picked == DELAY:
            label = "Delay until after whom?"
            later = yield from _pick(self._key(fighter, "after"), fighter.name, label, self._yet_to_act()[1:])
            self._delayed.add(fighter.name)
            yield self._initiative.delay(fighter, later)
            return
        self._acted.add(fighter.name)
        if picked == GIVE_UP:
            self._states[fighter.name] = "gave up"
            yield Event("gave_up", f"{fighter.name} gives up, hands high.", {"name": fighter.name})
        elif self._duelling:
            yield from self._shoot(fighter, self._foes(fighter)[0], CALLS[picked])
        else:
            yield from self._shoot(fighter, next(foe for foe in self._foes(fighter) if foe.name == picked))

    def _act_key(self, fighter: Duellist, word: str, nth: int) -> str:
        return self._key(fighter, numbered(f"late_{word}" if fighter.name in self._delayed else word, nth))

    def _choose_act(self, fighter: Duellist, nth: int) -> Script[str]:
        if self._duelling:
            word, label, options = "call", "Call your shot", offered(self.setup.terms)
            default = USUAL_CALL[self.setup.terms]
        else:
            word, label = "target", "Pick your target"
            options = {foe.name: f"Shoot at {foe.name}" for foe in self._foes(fighter)}
            options[GIVE_UP] = "Give up"
            default = min(self._foes(fighter), key=lambda foe: self._stamina[foe.name]).name
        if fighter.name not in self._delayed and len(self._yet_to_act()) > 1:
            options[DELAY] = "Delay"
        if self._onlookers():
            options[CUT_IN] = "An onlooker cuts in"
        key = self._act_key(fighter, word, nth)
        return (yield from choose(key, fighter.name, label, options, default))

    def _cut_in(self, interrupted: Duellist, nth: int) -> Script[None]:
        key = self._act_key(interrupted, "intruder", nth)
        intruder = yield from _pick(key, interrupted.name, "Who cuts in?", self._onlookers())
        label = "Pick your target"
        target = yield from _pick(
            self._key(intruder, "cuts_in_on"), intruder.name, label, self._foes(intruder)
        )
        broken = " The duel is broken: this is a common gunfight now." if self._duelling else ""
        self._duelling = False
        data = {"by": intruder.name, "at": target.name}
        yield Event("cut_in", f"{intruder.name} pulls a gun on {target.name}!{broken}", data)
        yield from self._initiative.join(intruder)
        self._acted.add(intruder.name)
        yield from self._shoot(intruder, target)

    def _shoot(self, shooter: Duellist, target: Duellist, call: CalledShot | None = None) -> Script[None]:
        shot: dict[str, Any] = {
            "round": self._round,
            "by": shooter.name,
            "at": target.name,
            "spot": call and call.spot,
            "foul": call is not None and call.breaks(self.setup.terms),
        }
        if call:
            yield Event("call", f"{shooter.name} calls it: the {call.label}.", dict(shot))
        if shot["foul"]:
            text = f"That breaks the terms! This duel is {TERMS[self.setup.terms]}."
            yield Event("foul", text, dict(shot), ("The shot is allowed all the same.",))
        needed, working = yield from self._needed(shooter, target)
        label = f"the shot at {target.name}, needing {needed}"
        rolled = yield from roll(self._key(shooter, "attack"), shooter.name, label, 20)
        hit, verdict = self._judge(rolled, needed)
        shot |= {"roll": rolled, "needed": needed, "result": "hit" if hit else "miss"}
        self._shots.append(shot)
        text = f"{shooter.name} fires at {target.name}, and {'hits!' if hit else 'misses.'}"
        yield Event("shot", text, dict(shot), (working, verdict))
        if hit:
            yield from self._land(shooter, target, call)
            if call:
                self._duel_won_by = shooter

    def _needed(self, shooter: Duellist, target: Duellist) -> Script[tuple[int, str]]:
        base = self.setup.stand_ins.base
        needed = base + target.defence - shooter.fighting
        if not self.setup.chart:
            return needed, f"{base} + Defence {target.defence} − Fighting {shooter.fighting}: needs {needed}."
        pair = (shooter.name, target.name)
        if pair not in self._chart:
            label = f"What does {shooter.name} need to hit {target.name}?"
            field = Field("needed", "On the d20", min(max(needed, 1), BEYOND_A_D20), low=1, high=BEYOND_A_D20)
            answer = yield from ask(Choice(f"needed.{shooter.name}.at.{target.name}", None, label, (field,)))
            self._chart[pair] = answer["needed"]
        return self._chart[pair], f"By the chart: needs {self._chart[pair]}."

    def _judge(self, rolled: int, needed: int) -> tuple[bool, str]:
        if rolled == 20 and self.setup.stand_ins.natural_20_hits:
            return True, "A natural 20 always hits."
        if rolled == 1 and self.setup.stand_ins.natural_1_misses:
            return False, "A natural 1 always misses."
        return rolled >= needed, f"Rolled {rolled}."

    def _land(self, shooter: Duellist, target: Duellist, call: CalledShot | None) -> Script[None]:
        name, spot = target.name, call.spot if call else ""
        if call and call.to_kill:
            state, text = "dead", f"{name} takes it in the {spot}, and falls dead."
            why = "In a duel, a hit that is meant to kill kills."
        elif spot == "gun":
            state, text, why = "disarmed", f"{name}'s gun spins away into the dust.", "It does no damage."
        else:
            die = self.setup.stand_ins.pistol if shooter.gun == "pistol" else self.setup.stand_ins.long_gun
            key = self._key(shooter, "damage")
            damage = yield from roll(key, shooter.name, f"damage to {name}", int(die.removeprefix("d")))
            self._shots[-1]["damage"] = damage
            why = f"A {shooter.gun} does {die}: {damage}, from Stamina {self._stamina[name]}."
            self._stamina[name] = max(0, self._stamina[name] - damage)
            state, effect = EFFECTS.get(spot, ("wounded", ""))
            text = f"{name} takes {damage} damage{f' in the {spot}' if spot else ''}{effect}."
            if not self._stamina[name]:
                state, text = "knocked out", f"{text} Out cold!"
        self._states[name] = state
        data = {"name": name, "state": state, "out": state in OUT, "stamina": self._stamina[name]}
        yield Event("wound", text, data, (why,))

    def _finish(self, winners: list[str], text: str, ending: str) -> Script[Outcome]:
        fighters = {name: {"state": self._states[name], "stamina": n} for name, n in self._stamina.items()}
        order = [fighter.name for fighter in self._initiative.order]
        return finish(winners, text, ending=ending, order=order, shots=self._shots, fighters=fighters)

    def scene(self) -> Scene:
        heading = f"A duel {TERMS[self.setup.terms]}" if self._duelling else "A gunfight"
        cards = tuple(map(self._card, self._initiative.order + self._onlookers()))
        return Scene(heading, cards, (Stat("Round", str(self._round)),) if self._round else ())

    def _card(self, fighter: Duellist) -> Card:
        name, order = fighter.name, self._initiative.order
        stats = [Stat("Fighting", str(fighter.fighting)), Stat("Defence", str(fighter.defence))]
        state = self._states[name]
        if fighter in order:
            stats.append(Stat("Initiative", f"No. {order.index(fighter) + 1}", (self._initiative.why[name],)))
        elif self.setup.opening == "duel" and fighter not in self.setup.fighters[:2]:
            state = "looking on"
        about = [fighter.side, f"level {fighter.level}", fighter.gun, "Fastest Gun" * fighter.fastest_gun]
        health = (0 if state == "dead" else self._stamina[name], fighter.stamina)
        return Card(name, ", ".join(filter(None, about)), state, state in OUT, health, tuple(stats))


def _pick(key: str, who: str, label: str, fighters: Sequence[Duellist]) -> Script[Duellist]:
    name = yield from choose(key, who, label, {fighter.name: fighter.name for fighter in fighters})
    return next(fighter for fighter in fighters if fighter.name == name)
