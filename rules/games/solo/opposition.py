"""The player's side of the game: saying what happened on the table, one tap at a time."""

from collections.abc import Mapping
from typing import Any

from rules.games.asks import Ask, Throw
from rules.games.game import Card, Event, Game, Outcome, Scene, Script, Stat
from rules.games.kit import choose, counted, finish
from rules.games.solo.enemy import Enemies
from rules.games.solo.roster import Enemy, titled
from rules.games.solo.setup import SoloSetup

MOST_STEPS = 200  # In one turn: far more than the largest posse and roster can use.

# The story that the defaults tell: how much the posse moves, and how long before the marker is in range.
MOVES_A_TURN, TURNS_IN_THE_OPEN = 2, 3


class Opposition(Game[SoloSetup]):
    """Asks the player what has happened, and has the enemy answer it."""

    name = "solo"
    title = "Solo opposition for Fistful of Lead"
    setup_model = SoloSetup

    def __init__(self, setup: SoloSetup) -> None:
        super().__init__(setup)
        self._posse = list(setup.posse)
        self._enemies = Enemies(setup, self._posse)
        self._roster = self._enemies.roster
        self._turn = 0
        self._steps: list[str] = []  # This turn's.
        self._activated: list[Enemy] = []

    @classmethod
    def example(cls) -> Mapping[str, Any]:
        return SoloSetup(posse=("Marshal Kate", "Doc", "Dusty")).model_dump(mode="json")

    def players(self) -> tuple[str, ...]:
        return (self.setup.seat,)

    def scenario_answer(self, request: Ask, written: Any) -> Any:
        """An arrival may always be written as four dice, though one who charges has no use for the last."""
        if isinstance(request, Throw) and request.key.endswith(".arrival") and isinstance(written, list):
            return written[: len(request.dice)] if len(written) == 4 else written
        return written

    def play(self) -> Script[Outcome]:
        waiting = counted(len(self._roster.enemies), "figure")
        text = f"Put {waiting} on the marker for {_within(self.setup.enemy)}. Touch it, and the day is yours."
        yield Event("muster", text, {"roster": self.setup.roster.counts})
        ending = None
        while ending is None and self._turn < self.setup.turns:
            ending = yield from self._play_turn()
        return (yield from self._finish(ending or "sundown"))

    def _play_turn(self) -> Script[str | None]:
        """Returns how the game ended, if it did."""
        self._turn += 1
        self._steps, self._activated = [], []
        yield Event("turn", f"Turn {self._turn}.", {"turn": self._turn})
        yield from self._enemies.come_back(f"turn{self._turn}")
        for number in range(1, MOST_STEPS + 1):
            key = f"turn{self._turn}.step{number}"
            label = f"What happens next in turn {self._turn}?"
            step = yield from choose(f"{key}.do", self.setup.seat, label, self._options(), self._likely())
            self._steps.append(step)
            if step == "new turn":
                break
            if step in ("touch marker", "objective", "ride away"):
                return step
            yield from self._step(key, step)
            if not self._posse:
                return "wiped out"
        return None

    def _options(self) -> dict[str, str]:
        # Whether the marker is in range matters only when somebody moves, so it rides on that same tap.
        options = {
            "move": "I move: marker out of range",
            "move in range": "I move: marker in rifle range",
        }
        if self._roster.in_play:
            options |= {"enemy acts": "An enemy activates", "enemy falls": "An enemy falls"}
        options |= {"figure falls": "One of mine falls", "new turn": "New turn"}
        options["touch marker"] = "I touch the marker"
        if self._enemies.goal and self._roster.in_play:
            options["objective"] = f"They reach {self._enemies.goal}"
        return options | {"ride away": "Give up"}

    def _likely(self) -> str:
        """The default step. Taken alone, these tell a whole gunfight."""
        steps, in_play = self._steps, self._roster.in_play
        if steps.count("move") + steps.count("move in range") < MOVES_A_TURN:
            return "move in range" if self._roster.fixed or self._turn > TURNS_IN_THE_OPEN else "move"
        if in_play and "enemy acts" not in steps:
            return "enemy acts"
        if in_play and "enemy falls" not in steps:
            return "enemy falls"
        if len(self._roster.at("deployed")) > len(self._posse) and "figure falls" not in steps:
            return "figure falls"
        if self._turn <= TURNS_IN_THE_OPEN:
            return "new turn"
        overrun = self._enemies.goal and len(self._roster.at("deployed")) > len(self._posse)
        return "objective" if overrun else "touch marker"

    def _step(self, key: str, step: str) -> Script[None]:
        if step == "enemy acts":
            rested = sorted(self._roster.in_play, key=self._activated.count)
            enemy = yield from self._which(f"{key}.acts", "Who activates?", rested[0])
            self._activated.append(enemy)
            yield from self._enemies.act(key, enemy)
        elif step == "enemy falls":
            enemy = yield from self._which(f"{key}.falls", "Who falls?", self._roster.in_play[0])
            yield from self._enemies.fall(key, enemy)
            if len(self._roster.at("gone")) == len(self._roster.enemies):
                yield Event("cleared", "That was the last of them. Walk up and touch the marker.")
        elif step == "figure falls":
            yield from self._lose_figure(key)
        else:
            self._roster.fixed = step == "move in range"
            yield from self._enemies.react(key)

    def _which(self, key: str, label: str, likely: Enemy) -> Script[Enemy]:
        enemies = {enemy.name: enemy for enemy in self._roster.in_play}
        options = {name: f"{name}, {titled(enemy.rank)}" for name, enemy in enemies.items()}
        return enemies[(yield from choose(key, self.setup.seat, label, options, likely.name))]

    def _lose_figure(self, key: str) -> Script[None]:
        options = {name: name for name in self._posse}
        name = yield from choose(f"{key}.lost", self.setup.seat, "Who falls?", options, self._posse[-1])
        led = name == self._posse[0]
        self._posse.remove(name)
        heir = f" {self._posse[0]} leads now." if led and self._posse else ""
        yield Event("figure_lost", f"{name} bites the dust.{heir}", {"name": name})

    def _finish(self, ending: str) -> Script[Outcome]:
        player, enemy = self.setup.seat, self.setup.enemy
        text = {
            "touch marker": f"The marker is taken. The day goes to {_within(player)}!",
            "objective": f"They have reached {self.setup.goal}. The day goes to {_within(enemy)}.",
            "wiped out": f"Your last figure is down. The day goes to {_within(enemy)}.",
            "ride away": f"You ride out of town. The day goes to {_within(enemy)}.",
            "sundown": f"The sun sets with the marker untouched. The day goes to {_within(enemy)}.",
        }[ending]
        enemies = {each.name: {"place": each.place, "rank": each.rank} for each in self._roster.enemies}
        winner = player if ending == "touch marker" else enemy
        return finish([winner], text, ending=ending, turns=self._turn, posse=self._posse, enemies=enemies)

    def scene(self) -> Scene:
        cards = []
        for name in self.setup.posse:
            standing = name in self._posse
            role = "your leader" if self._posse[:1] == [name] else "your posse"
            cards.append(Card(name, role, "standing" if standing else "down", not standing))
        cards += map(self._card, self._roster.enemies)
        waiting = len(self._roster.at("on the marker"))
        why = ("Enemies within long rifle range of your figures cannot be redeployed.",)
        stats = [
            Stat("Turn", str(self._turn)),
            Stat("On the marker", f"{waiting}, fixed", why)
            if self._roster.fixed
            else Stat("On the marker", str(waiting)),
            Stat("Deployed", str(len(self._roster.at("deployed")))),
        ]
        if self._enemies.goal:
            stats.append(Stat("Making for", self._enemies.goal))
        return Scene(f"{self.setup.seat} against {_within(self.setup.enemy)}", tuple(cards), tuple(stats))

    def _card(self, enemy: Enemy) -> Card:
        doing = (Stat("Orders", enemy.doing),) if enemy.doing else ()
        return Card(enemy.name, titled(enemy.rank), enemy.place, enemy.place == "gone", stats=doing)


def _within(name: str) -> str:
    """A name as it reads in the middle of a sentence."""
    return f"the {name[4:]}" if name.startswith("The ") else name
