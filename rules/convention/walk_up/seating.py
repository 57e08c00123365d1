"""Gives visitors their cups and their fighters, and turns a matchup into a duel."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from rules.convention.names import digest
from rules.convention.people import People
from rules.convention.walk_up.queue import Matchup, Place, Visitor
from rules.files.fighters import Sheet, ready_made
from rules.files.guns import gun_table
from rules.referee.commands import Start
from rules.wire.public import Player, SeatState

LONGEST_SET_NAME = 80
DISTANCE_YARDS = 10
ROUNDS = 3  # Then the tiebreak.


@cache
def fighters() -> dict[str, Sheet]:
    return {sheet.name: sheet for sheet in ready_made()}


@cache
def _entry(fighter: str) -> dict[str, Any]:
    sheet = fighters()[fighter]
    return sheet.entry(gun_table()[sheet.gun])


def next_pair(queue: Sequence[Visitor], cups: int) -> list[Visitor]:
    """The first two who can play together. Whoever has no phone needs a cup."""
    chosen: list[Visitor] = []
    for visitor in queue:
        if len(chosen) < 2 and (visitor.device or cups):
            chosen.append(visitor)
            cups -= not visitor.device
    return chosen


def hand_out(cups: Sequence[SeatState], visitors: Sequence[Visitor]) -> dict[str, SeatState]:
    """By `who`. People keep the cups that they rattled, and then those with no phone come first."""
    free = {cup.id: cup for cup in cups}
    given = {it.who: free.pop(it.cup) for it in visitors if it.cup is not None and it.cup in free}
    rest = sorted((it for it in visitors if it.who not in given), key=lambda it: it.device is not None)
    return given | {visitor.who: cup for visitor, cup in zip(rest, free.values(), strict=False)}


def free_cups(cups: Sequence[SeatState], queue: Sequence[Visitor]) -> list[SeatState]:
    """Those that a passer-by may pick up, since nobody is waiting for them."""
    waiting = next_pair(queue, len(cups))
    taken = hand_out(cups, waiting).values()
    return [cup for cup in cups if cup not in taken and "tilt" in cup.sensors and len(waiting) < 2]


def shown_names(matchup: Matchup, people: People) -> list[str]:
    """Each place's name, as things stand now."""
    first, second = (people.shown(it.visitor).name if it.visitor else it.fighter for it in matchup.places)
    return [first, f"{second} II" if digest(first) == digest(second) else second]


def start_command(matchup: Matchup, table: str) -> Start:
    players = tuple(_player(place, table) for place in matchup.places if place.visitor)
    if matchup.act == "practice":
        learners: dict[str, Any] = {"players": [{"name": place.name} for place in matchup.places]}
        return Start(game="practice", setup=learners, players=players, keeper=False)
    setup: dict[str, Any] = {
        "fighters": [_entry(place.fighter) | {"name": place.name} for place in matchup.places],
        "distance_yards": DISTANCE_YARDS,
        "after_round": "auto",
        "max_rounds": ROUNDS,
        "settings": {"bell": True},
    }
    return Start(game="draw", setup=setup, players=players, keeper=False)


def _house_dice(table: str, seat: str | None) -> str:
    """The dice stay with their cup. One cup's check says nothing of how another's are numbered."""
    return f"{table} cup {seat}"[-LONGEST_SET_NAME:]


def _player(place: Place, table: str) -> Player:
    """A stranger has one thing to learn, so they throw one cup a round and the referee rolls the rest."""
    dice = "camera" if place.camera else "rolled"
    dice_set = _house_dice(table, place.seat)
    return Player(name=place.name, seat=place.seat, dice=dice, follow_ups="rolled", dice_set=dice_set)
