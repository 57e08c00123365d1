"""Queues, brackets, renames, replays and restarts in a seeded order, against a plain model of the scores."""

import os
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from random import Random

import pytest

from rules.convention.waits import Waits
from rules.errors import RulesError
from support.midway import TWO_CUPS, Midway

SEEDS = int(os.environ.get("SLAMCUP_HALL_SEEDS", "2"))
SHORT = {
    "rival_s": 3,
    "entrants_s": 6,
    "step_up_s": 5,
    "idle_s": 10,
    "after_practice_s": 0,
    "after_duel_s": 2,
}


@dataclass(eq=False)
class Human:
    name: str  # As they know it.
    phone: str | None
    who: str


class Convention:
    """Each deed is a method that `run` may pick. The model is `played`."""

    def __init__(self, hall, random):
        self.hall, self.random, self.numbers = hall, random, count()
        self.humans = [self.newcomer() for _ in range(6)]
        self.played = {}  # By match or duel: each player's `who`, and whether they won.
        self.duels, self.winners = set(), {}
        for human, habit in zip(self.humans, (hall.absent, hall.wrong_cup, hall.wrong_cup), strict=False):
            habit.add(human.who)

    def newcomer(self):
        number = next(self.numbers)
        name = f"Guest {number}"
        return Human(name, f"phone {number}" if number % 3 else None, self.hall.person(name).who)

    def anyone(self):
        return self.random.choice(self.humans)

    def engaged(self):
        return self.hall.decisions.called_to.keys() | self.hall.hall.playing()

    def join(self):
        human, table = self.anyone(), self.random.choice(list(self.hall.tables))
        if human.who not in self.hall.absent:
            assert self.hall.join(human.name, phone=human.phone, at=table) == human.who

    def check_in(self):
        for human in self.humans:
            table = self.hall.decisions.called_to.get(human.who)
            if table and human.who not in self.hall.absent and self.random.random() < 0.4:
                assert self.hall.join(human.name, phone=human.phone, at=table) == human.who

    def come_or_go(self):
        human, hall = self.anyone(), self.hall
        if human.who not in self.engaged():
            habits = hall.absent, hall.wrong_cup, hall.both_cups
            for habit in habits:
                habit.discard(human.who)
            self.random.choice([*habits, hall.wrong_cup, set()]).add(human.who)

    def draw_bracket(self):
        if not any(match.due for match in self.hall.decisions.matches.values()):
            self.hall.draw_bracket(
                *(it.name for it in self.random.sample(self.humans, self.random.randint(2, 5)))
            )

    def rename(self):
        human, other = self.random.sample(self.humans, 2)
        name = self.random.choice([other.name, f"Alias {next(self.numbers)}"])
        self.hall.do(
            self.hall.organiser.rename(self.hall.person(human.name), name, self.random.random() < 0.5)
        )
        human.name = name
        if name == other.name:
            assert not any(other.who in players for players in self.played.values())
            self.humans[self.humans.index(other)] = self.newcomer()

    def decide_a_match(self):
        matches = [it for it in self.hall.decisions.matches.values() if len(it.pair) == 2 and not it.due]
        for match in self.random.sample(matches, min(1, len(matches))):
            if self.random.random() < 0.4:
                self.hall.do(self.hall.organiser.rule(match.key, match.pair, self.random.choice(match.pair)))
            else:
                self.hall.do(self.hall.organiser.replay(match.key, match.pair))
                self.played.pop((match.bracket, match.key), None)
                if self.random.random() < 0.5:  # While its table may still show the first playing.
                    self.pass_time(steps=2)
                    self.restart()

    def restart(self):
        self.hall.restart()

    def run(self, deeds):
        choices = {self.join: 3, self.check_in: 4, self.come_or_go: 1.5, self.draw_bracket: 2}
        choices |= {self.rename: 0.7, self.decide_a_match: 2, self.restart: 1}
        for deed in self.random.choices(list(choices), list(choices.values()), k=deeds):
            with suppress(RulesError):
                deed()
            self.pass_time(steps=self.random.randint(2, 12))
            self.check_scores()

    def pass_time(self, steps):
        for _ in range(steps):
            self.hall.step()
            self.watch()

    def watch(self):
        hall = self.hall
        for table in hall.tables.values():
            duel, matchup = table.duel, table.service.state.matchup
            if matchup and duel and duel.id == matchup.duel and duel.game == "draw":
                self.note(duel, matchup, table)
        for match in hall.decisions.matches.values():
            call = match.bracket, match.key, match.pair, match.replays
            if match.winner and not (match.bye or match.overruled or call in self.winners):
                self.winners[call] = match.winner
                assert match.winner.who not in hall.absent

    def note(self, duel, matchup, table):
        """A match's new duel replaces whatever was played for that place in the bracket."""
        key = (matchup.match[1].bracket, matchup.match[0]) if matchup.match else duel.id
        if (duel.id, bool(duel.outcome)) in self.duels:
            return
        self.duels.add((duel.id, bool(duel.outcome)))
        self.played.pop(key, None)
        self.hall.do(table.service.advance())
        players = {it.visitor.who: it.name for it in matchup.places if it.visitor}
        if duel.outcome and not (matchup.match and self.hall.absent & players.keys()):
            self.played[key] = {who: name in duel.outcome.winners for who, name in players.items()}

    def check_scores(self):
        wins, duels = Counter(), Counter()
        for players in self.played.values():
            wins.update(who for who, won in players.items() if won)
            duels.update(players.keys())
        expected = {it.name: (wins[it.who], duels[it.who]) for it in self.humans if duels[it.who]}
        assert self.hall.scores == expected
        waiting = [it.who for table in self.hall.tables.values() for it in table.service.state.queue]
        assert len(waiting) == len(set(waiting))


@pytest.mark.parametrize("seed", range(SEEDS))
def test_each_match_scores_once_to_those_who_played_and_nobody_absent_wins(tmp_path, seed):
    tables = {"saloon": TWO_CUPS, "corral": [TWO_CUPS, {"pi": ["only"]}][seed % 2]}
    with Midway(tmp_path, tables, seed, dawdle=0.2, waits=Waits(**SHORT, between_pairs_s=0)) as hall:
        convention = Convention(hall, Random(seed))
        convention.run(deeds=150)
    assert convention.played
    assert convention.winners
