"""Where every enemy miniature is. Figures change place here, and are never made or lost."""

from dataclasses import dataclass
from typing import Literal

from rules.games.solo.setup import Muster

Place = Literal["on the marker", "deployed", "back next turn", "gone"]


@dataclass(slots=True, eq=False)
class Enemy:
    name: str
    kind: str
    place: Place = "on the marker"
    rank: str | None = None  # Unknown until the figure first acts.
    doing: str = ""

    @property
    def commands(self) -> bool:
        return self.rank in ("leader", "deputy")


class Roster:
    """Picks which figure comes next, and sees that there is only one leader."""

    def __init__(self, muster: Muster, fixed: bool) -> None:
        self.fixed = fixed
        self.enemies: list[Enemy] = []
        self._leader_seen = False
        turn_to_go = {}
        for kind, number in muster.counts.items():
            for nth, name in enumerate(muster.names(kind)):
                enemy = Enemy(name, kind)
                self.enemies.append(enemy)
                turn_to_go[enemy] = (nth + 0.5) / number
        # Each kind is spread evenly through the queue, so that a lone shotgunner does not always come last.
        self._queue = sorted(self.enemies, key=turn_to_go.__getitem__)

    def at(self, place: Place) -> list[Enemy]:
        return [enemy for enemy in self.enemies if enemy.place == place]

    @property
    def in_play(self) -> list[Enemy]:
        """Those who can act and be shot: the deployed, and those whom the posse has fixed on the marker."""
        return self.at("deployed") + (self.at("on the marker") if self.fixed else [])

    @property
    def free_to_send(self) -> int:
        return 0 if self.fixed else len(self.at("on the marker"))

    @property
    def leader_stands(self) -> bool:
        """Until the dice name one, the leader is taken to be among those still to come."""
        standing = (enemy for enemy in self.enemies if enemy.place != "gone")
        return not self._leader_seen or any(enemy.rank == "leader" for enemy in standing)

    def send(self, kind: str) -> Enemy:
        """Deploys the next figure of that kind or, with none left, the next of any."""
        waiting = [enemy for enemy in self._queue if enemy.place == "on the marker"]
        enemy = next((enemy for enemy in waiting if answers_to(enemy, kind)), waiting[0])
        self.move(enemy, "deployed")
        return enemy

    def move(self, enemy: Enemy, place: Place) -> None:
        enemy.place, enemy.doing = place, ""
        self._queue.remove(enemy)
        self._queue.append(enemy)

    def promote(self, enemy: Enemy, rank: str) -> str:
        """Gives the rank that was rolled, if it can be had, and says what came of it."""
        if enemy.rank:
            return f"already known as {titled(enemy.rank)}"
        if rank == "leader" and self._leader_seen:
            enemy.rank = "deputy"
            return "a deputy, since there is only one leader"
        enemy.rank = rank
        self._leader_seen |= rank == "leader"
        return titled(rank)


def answers_to(enemy: Enemy, kind: str) -> bool:
    return kind == ("pistolero" if enemy.kind == "shotgunner" else enemy.kind)


def titled(rank: str | None) -> str:
    return {"extra": "an extra", "deputy": "a deputy", "leader": "their leader"}.get(
        rank or "", "rank unknown"
    )
