"""What the demo plays: its own duels, or any game's example."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from random import Random
from typing import Any

from rules.files.guns import find_gun, gun_table
from rules.games import catalogue

DEFAULT_GAME = "draw"

# Name, DEX, SIZ, hit points, skill, gun, and what they declare.
_Fighter = tuple[str, int, int, int, int, str, dict[str, int]]
_FIGHTS: tuple[tuple[int, tuple[_Fighter, ...]], ...] = (
    (4, (("Gary", 14, 13, 12, 65, "Peacemaker", {}), ("Ed", 13, 12, 11, 60, ".44 Army", {}))),
    (
        4,
        (
            ("Calico Kate", 16, 10, 11, 70, "Peacemaker", {"fan": 4}),
            ("Deacon Crowe", 13, 14, 13, 75, ".41 revolver", {"shots": 2}),
        ),
    ),
    (
        10,
        (
            ("Ma Tolliver", 12, 15, 14, 60, "12-gauge double", {}),
            ("The Pecos Kid", 15, 9, 10, 55, ".38 revolver", {"shots": 2}),
        ),
    ),
    (
        4,
        (
            ("Gary", 14, 13, 12, 65, "Peacemaker", {"fan": 3}),
            ("Ed", 12, 13, 12, 50, ".44 Army", {}),
            ("Louis", 11, 12, 11, 55, ".41 revolver", {}),
        ),
    ),
    (
        15,
        (
            ("Marshal Ybarra", 15, 13, 13, 80, "'73 carbine", {}),
            ("Doc Sorrow", 14, 11, 10, 70, ".45 automatic", {"shots": 2}),
        ),
    ),
)


@dataclass(frozen=True)
class Playlist:
    game: str
    setups: tuple[Mapping[str, Any], ...]

    @property
    def most_players(self) -> int:
        return max(len(self.players(setup)) for setup in self.setups)

    def players(self, setup: Mapping[str, Any]) -> tuple[str, ...]:
        return catalogue.start(self.game, setup).players()

    def in_turn(self, rng: Random) -> Iterator[Mapping[str, Any]]:
        """The simplest opens the show, and the rest follow in any order."""
        opener, *rest = self.setups
        return itertools.cycle([opener, *rng.sample(rest, len(rest))])


def playlist_for(game: str | None, headless: bool) -> Playlist:
    game = game or DEFAULT_GAME
    example = catalogue.find(game, on_menu=True).example()
    if game != DEFAULT_GAME:
        return Playlist(game, (example,))
    if headless:
        return Playlist(game, ({**example, "after_round": "stop"},))
    return Playlist(game, tuple(_showdown(*fight) for fight in _FIGHTS))


def _showdown(yards: int, fighters: tuple[_Fighter, ...]) -> dict[str, Any]:
    guns = gun_table()
    return {
        "distance_yards": yards,
        "after_round": "auto",
        "fighters": [
            {"name": name, "dex": dex, "siz": siz, "hp": hp, "skill": skill, **declared}
            | {"gun": find_gun(guns, gun, "The demo").model_dump(mode="json")}
            for name, dex, siz, hp, skill, gun, declared in fighters
        ],
    }
