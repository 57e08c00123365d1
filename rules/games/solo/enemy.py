"""What the dice make the enemy do: react, arrive, act, and fall or come back."""

from rules.games.asks import Die, Throw
from rules.games.game import Event, Script, ask
from rules.games.kit import choose, dice_words, roll
from rules.games.solo import tables
from rules.games.solo.roster import Enemy, Roster, answers_to, titled
from rules.games.solo.setup import SoloSetup
from rules.games.solo.tables import look_up


class Enemies:
    """The enemy's figures, and the rolls that decide what each does."""

    def __init__(self, setup: SoloSetup, posse: list[str]) -> None:
        """`posse` is the player's figures still standing, leader first. The caller keeps it so."""
        self.roster = Roster(setup.roster, setup.starts_fixed)
        self._setup = setup
        self._posse = posse

    @property
    def goal(self) -> str:
        return self._setup.goal if self.roster.leader_stands else ""

    def react(self, key: str) -> Script[None]:
        rolled = yield from self._d6(f"{key}.reaction", "the enemy's reaction")
        why = f"Reaction {rolled}"
        if rolled == tables.NOBODY:
            yield Event("quiet", "Nobody stirs.", {"reaction": rolled}, (f"{why}: nobody.",))
        elif rolled == tables.A_BYSTANDER:
            fright = yield from self._d6(f"{key}.bystander", "what a bystander does")
            text = f"A bystander, picked at random, {look_up(tables.BYSTANDER, fright)}."
            yield Event("bystander", text, {"roll": fright}, (f"{why}: a bystander.", f"Bystander {fright}."))
        elif self.roster.free_to_send:
            yield from self._deploy(key, tables.REACTIONS[rolled], why)
        else:
            waiting = self.roster.at("on the marker")
            cause = "you have them pinned on the marker" if waiting else "the marker is empty"
            yield Event(
                "quiet", f"Nobody comes: {cause}.", {"reaction": rolled}, (f"{why}, with nobody to send.",)
            )

    def _deploy(self, key: str, reaction: tables.Reaction, why: str) -> Script[None]:
        # One cupful holds the whole arrival, so that the player throws once and not four times.
        figures = min(reaction.figures, self.roster.free_to_send)
        charges = reaction.charges and self._setup.rules_version > 1
        if charges:
            asked = (f"{key}.arrival", "who comes charging", "where, type and rank", 3)
        elif figures == 1:
            asked = (f"{key}.arrival", "who arrives", "where, type, rank and action", 4)
        else:
            asked = (f"{key}.pair", "which two arrive", "where, then type, rank and action for each", 7)
        where, *dice = yield from self._d6s(*asked)
        arrivals = []
        for nth in range(figures):
            type_die, rank_die, *action_die = dice[3 * nth : 3 * nth + 3]
            kind = look_up(reaction.types, type_die)
            enemy = self.roster.send(kind)
            swapped = "" if answers_to(enemy, kind) else f"; none is left, so a {enemy.kind} comes instead"
            working = (
                f"{why}: {('one', 'two')[reaction.figures - 1]} at {reaction.range} range.",
                f"Where {where}: {look_up(tables.WHERE, where)}.",
                f"Type {type_die}: {kind}{swapped}.",
                self._rank(enemy, rank_die),
            )
            yield self._arrive(
                enemy, reaction.entrance, reaction.range, look_up(tables.WHERE, where), working
            )
            arrivals.append((enemy, action_die))
        # Both are placed before either acts: each may be the other's deputy, or make up the odds.
        for enemy, action_die in arrivals:
            if charges:
                charge = "melee" if self._setup.force == "comanche" else "charge"
                yield self._carry_out(
                    enemy, charge, "Whoever arrives on a Reaction of 6 charges, with no roll."
                )
            else:
                yield from self.act(key, enemy, *action_die)

    def _rank(self, enemy: Enemy, rolled: int) -> str:
        return f"Rank {rolled}: {self.roster.promote(enemy, look_up(tables.RANK, rolled))}."

    def _arrive(self, enemy: Enemy, entrance: str, distance: str, where: str, why: tuple[str, ...]) -> Event:
        spot = f"at {distance} range, {tables.BEARINGS[where]} {self._posse[0]}"
        data = {"name": enemy.name, "type": enemy.kind, "rank": enemy.rank, "range": distance, "where": where}
        return Event("arrival", f"{enemy.name}, {titled(enemy.rank)}, {entrance} {spot}.", data, why)

    def act(self, key: str, enemy: Enemy, rolled: int | None = None) -> Script[None]:
        """`rolled` is the Action die, if it came with the arrival. It is asked for only if it matters."""
        key = f"{key}.{enemy.name}"
        if enemy.rank is None:
            why = self._rank(enemy, (yield from self._d6(f"{key}.rank", f"{enemy.name}'s rank")))
            text = f"{enemy.name} turns out to be {titled(enemy.rank)}."
            yield Event("rank", text, {"name": enemy.name, "rank": enemy.rank}, (why,))
        if self._setup.force == "bandidos" and not (yield from self._is_led(key, enemy)):
            action, why = "slink", "Bandidos slink off with no leader or deputy within 12 inches."
        elif self.goal:
            action, why = "objective", "They make for their objective while their leader stands."
        else:
            rolled = rolled or (yield from self._d6(f"{key}.action", f"{enemy.name}'s action"))
            action, why = self._read_action(rolled)
        yield self._carry_out(enemy, action, why)

    def _is_led(self, key: str, enemy: Enemy) -> Script[bool]:
        if enemy.commands:
            return True
        on_table = self.roster.at("deployed") + self.roster.at("on the marker")
        if not (chiefs := [chief.name for chief in on_table if chief.commands]):
            return False
        label = f"Is {' or '.join(chiefs)} within 12 inches of {enemy.name}?"
        return (yield from choose(f"{key}.led", self._setup.seat, label, {"yes": "Yes", "no": "No"})) == "yes"

    def _read_action(self, rolled: int) -> tuple[str, str]:
        action, why = look_up(tables.ACTION, rolled), f"Action {rolled}."
        overrides, reason = tables.FORCES.get(self._setup.force, ({}, ""))
        if rolled in overrides:
            return overrides[rolled], f"{why} {reason}"
        if self._setup.force == "apache" and action not in ("slink", "take cover"):
            theirs, yours = len(self.roster.in_play), len(self._posse)
            why += f" Apache close only at two to one, and it is {theirs} to {yours}."
            return action if theirs >= 2 * yours else "snipe", why
        return action, why

    def _carry_out(self, enemy: Enemy, action: str, why: str) -> Event:
        words = tables.ACTIONS[action].format(goal=self.goal)
        apache = self._setup.force == "apache"
        if action == "slink":
            self.roster.move(enemy, "back next turn" if apache else "on the marker")
            advice = ["Take the figure off until next turn." if apache else "Put the figure on the marker."]
        else:
            enemy.doing, advice = words, _habits(enemy, action, apache)
            if action not in tables.HOLDING_BACK:
                enemy.place = "deployed"  # One who fought from the marker has now left it.
        text = " ".join(filter(None, [f"{enemy.name} {words}.", *advice]))
        return Event("action", text, {"name": enemy.name, "action": action}, (why,))

    def fall(self, key: str, enemy: Enemy) -> Script[None]:
        rolled = yield from self._d6(f"{key}.{enemy.name}.casualty", f"what becomes of {enemy.name}")
        fate, had_goal = look_up(tables.CASUALTY, rolled), self.goal
        if fate == "gone":
            self.roster.move(enemy, "gone")
            text = f"{enemy.name} is bound for Boot Hill."
        elif fate == "recycled":
            self.roster.move(enemy, "on the marker")
            enemy.rank = None
            text = f"{enemy.name} is down, but there are more of them. Put the figure on the marker."
        elif fate == "back next turn":
            self.roster.move(enemy, "back next turn")
            text = f"{enemy.name} is circling round. Take the figure off until next turn."
        else:
            self.roster.move(enemy, "deployed")
            text = f"{enemy.name} isn't finished!"
        yield Event("casualty", text, {"name": enemy.name, "fate": fate}, (f"Casualty {rolled}: {fate}.",))
        if had_goal and not self.goal:
            yield Event("leaderless", f"With their leader down they forget {had_goal}, and turn on you.")
        if fate == "back now":
            yield self._arrive(enemy, "is back", "long", "front", ("Casualty 6: long range, in front.",))
            yield from self.act(key, enemy)

    def come_back(self, key: str) -> Script[None]:
        """Brings on those who were due this turn."""
        arrivals = []
        for enemy in self.roster.at("back next turn"):
            asked = (f"{key}.{enemy.name}.returns", f"{enemy.name}'s return", "where and action", 2)
            rolled, action_die = yield from self._d6s(*asked)
            where = look_up(tables.WHERE, rolled)
            self.roster.move(enemy, "deployed")
            yield self._arrive(enemy, "is back", "long", where, (f"Where {rolled}: {where}.",))
            arrivals.append((enemy, action_die))
        for enemy, action_die in arrivals:
            yield from self.act(key, enemy, action_die)

    def _d6(self, key: str, label: str) -> Script[int]:
        return roll(key, self._setup.seat, label, 6)

    def _d6s(self, key: str, label: str, uses: str, number: int) -> Script[list[int]]:
        words = f"{dice_words(number, 6)}, read from the left as {uses}"
        return ask(Throw(key, self._setup.seat, label, words, (Die(6),) * number))


def _habits(enemy: Enemy, action: str, apache: bool) -> list[str]:
    if action in ("melee", "objective"):
        return []  # Habits are ways of shooting.
    advancing, holding = tables.HABITS[enemy.kind]
    if action == "charge" and enemy.kind in tables.WAIT_TO_FIRE:
        advancing = ""  # A charge fires as it comes.
    habits = [holding if action in tables.HOLDING_BACK else advancing]
    if apache and action not in tables.HOLDING_BACK:
        habits.append("At long range they fire only from cover.")
    if enemy.kind != "horseman" or action == "blaze away":
        habits.append("They reload in cover.")
    return habits
