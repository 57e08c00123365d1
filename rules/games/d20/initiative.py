"""The order in which fighters act: rolled once, and changed only by a delay or a newcomer."""

from collections.abc import Hashable, Sequence
from itertools import groupby

from rules.games.d20.setup import D20Setup, Duellist
from rules.games.game import Event, Script
from rules.games.kit import fold, listed, numbered, one_die

# Only dice that never differ get this far. The order of the set-up then stands.
MOST_ROLL_OFFS = 10

Rank = tuple[int, ...]  # Higher acts sooner.
Band = list[Duellist]  # Those who share a roll. The first of them throws it.


def _band_of(fighter: Duellist) -> Hashable:
    if fighter.player or not fighter.generic:
        return fighter.name
    return fold(fighter.generic), fighter.level, fighter.fighting if fighter.fastest_gun else None


def _bands(fighters: Sequence[Duellist]) -> list[Band]:
    bands: dict[Hashable, Band] = {}
    for fighter in fighters:
        bands.setdefault(_band_of(fighter), []).append(fighter)
    return list(bands.values())


def _names(fighters: Sequence[Duellist]) -> str:
    return listed([fighter.name for fighter in fighters])


class Initiative:
    """Keeps the fighters in the order in which they act."""

    def __init__(self, setup: D20Setup) -> None:
        self.order: list[Duellist] = []
        self.why: dict[str, str] = {}
        self._setup = setup
        self._rolls: dict[Hashable, int] = {}
        self._ranks: dict[str, Rank] = {}

    def begin(self, fighters: Sequence[Duellist]) -> Script[None]:
        bands = _bands(fighters)
        yield from self._rank(bands)
        bands.sort(key=self._rank_of, reverse=True)
        for _, tied in groupby(bands, key=self._rank_of):
            for band in (yield from self._roll_off(list(tied), "rolloff")):
                self.order += band
        yield self._announce(f"{self.order[0].name} has the drop.")

    def join(self, newcomer: Duellist) -> Script[None]:
        yield from self._rank([[newcomer]])
        self.order.insert((yield from self._place_for(newcomer)), newcomer)
        yield self._announce(f"{newcomer.name} is in the fight.")

    def delay(self, fighter: Duellist, until_after: Duellist) -> Event:
        self.order.remove(fighter)
        self.order.insert(self.order.index(until_after) + 1, fighter)
        self._ranks[fighter.name] = self._ranks[until_after.name]
        self.why[fighter.name] = f"delayed until after {until_after.name}"
        return self._announce(f"{fighter.name} holds back, and lets {until_after.name} go.", "delay")

    def _rank_of(self, band: Band) -> Rank:
        return self._ranks[band[0].name]

    def _rank(self, bands: list[Band]) -> Script[None]:
        rolling = [band for band in bands if not band[0].fastest_gun and _band_of(band[0]) not in self._rolls]
        if rolling and self._setup.order != "by level":
            rolls = yield from _d20s(rolling, "initiative", "initiative")
            self._rolls.update(zip((_band_of(band[0]) for band in rolling), rolls, strict=True))
        for band in bands:
            rank, why = self._standing(band[0])
            for fighter in band:
                self._ranks[fighter.name], self.why[fighter.name] = rank, why

    def _standing(self, fighter: Duellist) -> tuple[Rank, str]:
        if fighter.fastest_gun:
            return (1, fighter.fighting), f"Fastest Gun in the West, Fighting {fighter.fighting}"
        fighting = max(mate.fighting for mate in self._setup.fighters if _band_of(mate) == _band_of(fighter))
        if self._setup.order == "by level":
            total, why = fighter.level, f"level {fighter.level}"
        else:
            rolled = self._rolls[_band_of(fighter)]
            total = rolled + fighter.level
            why = f"{rolled} + level {fighter.level} = {total}"
        favoured = fighter.player and self._setup.order != "rolled"
        ties = f"{'a player, ' if favoured else ''}Fighting {fighting}"
        return (0, total, favoured, fighting), f"{why} (for ties: {ties})"

    def _roll_off(self, tied: list[Band], key: str, attempt: int = 1) -> Script[list[Band]]:
        if len(tied) == 1 or attempt > MOST_ROLL_OFFS:
            return tied
        rolls = yield from _d20s(tied, numbered(key, attempt), "the roll-off")
        thrown = list(zip(tied, rolls, strict=True))
        told = listed([f"{band[0].name} rolls {rolled}" for band, rolled in thrown])
        yield Event(
            "roll_off", f"Nothing between them. {told}.", {"rolls": {band[0].name: n for band, n in thrown}}
        )
        order = []
        for best in sorted(set(rolls), reverse=True):
            order += yield from self._roll_off([band for band, n in thrown if n == best], key, attempt + 1)
        return order

    def _place_for(self, newcomer: Duellist) -> Script[int]:
        rank = self._ranks[newcomer.name]
        level_with = [fighter for fighter in self.order if self._ranks[fighter.name] == rank]
        for band in _bands(level_with):
            if _band_of(band[0]) == _band_of(newcomer):
                return self.order.index(band[-1]) + 1
        for band in _bands(level_with):
            key = f"joins.{newcomer.name}.against.{band[0].name}.rolloff"
            if (yield from self._roll_off([band, [newcomer]], key))[0] != band:
                return self.order.index(band[0])
        return sum(self._ranks[fighter.name] >= rank for fighter in self.order)

    def _announce(self, news: str, kind: str = "initiative") -> Event:
        names = [fighter.name for fighter in self.order]
        why = tuple(f"{name}: {self.why[name]}." for name in names)
        return Event(kind, f"{news} The order is {', then '.join(names)}.", {"order": names}, why)


def _d20s(bands: list[Band], key: str, label: str) -> Script[list[int]]:
    labels = (f"{label} for {_names(band)}" if band[1:] else label for band in bands)
    answers = yield tuple(
        one_die(f"{key}.{thrower.name}", thrower.name, words, 20)
        for (thrower, *_), words in zip(bands, labels, strict=True)
    )
    return [value for (value,) in answers]
