"""A scenario file: one round of Draw!, with every fighter's dice typed beside them."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from rules.errors import RulesError
from rules.files import answers
from rules.files.guns import find_gun, gun_table, tidy_gun
from rules.files.reading import load_toml, place_of, tidy_keys
from rules.games.asks import PERCENTILE, Ask, Choice, Race, RaceResult, Throw
from rules.games.catalogue import find
from rules.games.draw.game import Draw
from rules.games.draw.setup import MOST_FIGHTERS, Fighter, Showdown
from rules.games.draw.throws import read_key
from rules.games.guns import Gun, read_percentile
from rules.games.kit import AnyCase, fold, plain
from rules.games.replay import Progress, run
from rules.validation import validate

# The list that each kind of throw is taken from.
_LISTS = {
    "attack": "attack",
    "units": "attack",
    "damage": "damage",
    "frost": "d6",
    "hits": "burst_hits",
    "shock": "checks",
    "luck": "checks",
    "clear": "checks",
}


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


_OneOrMore = BeforeValidator(_as_list)
_Percentiles = Annotated[
    tuple[Annotated[int, Field(ge=1, le=100), BeforeValidator(read_percentile)], ...], _OneOrMore
]
_D10 = Annotated[int, Field(ge=0, le=10)]


class Entry(Fighter):
    """A fighter, what they do in the draw, and their dice."""

    draw: Annotated[Literal["first", "outdraw", "wait", "false start"], AnyCase] | None = None
    draw_die: _D10 | None = None
    shot_dice: Annotated[tuple[_D10, ...], _OneOrMore] = ()
    attack: _Percentiles = ()
    damage: Annotated[tuple[int, ...], _OneOrMore] = ()
    d6: Annotated[tuple[Annotated[int, Field(ge=1, le=6)], ...], _OneOrMore] = ()
    burst_hits: Annotated[tuple[int, ...], _OneOrMore] = ()
    checks: _Percentiles = ()


def resolve(path: Path, guns: Path | None = None) -> Progress:
    """Plays a scenario of any game to its end."""
    source = str(path)
    document = tidy_keys(load_toml(path), source)
    name = _take_game(document)
    if "answers" in document or not (name == Draw.name or issubclass(find(name), Draw)):
        return answers.resolve({**document, "game": name}, source)
    return play_round(document, gun_table(guns), source)


def play_round(document: dict[str, Any], guns: Mapping[str, Gun], source: str) -> Progress:
    setup, entries = _showdown(document, guns, source)
    dice = _TypedDice(entries, setup.settings.bell, source)
    progress = run(Draw(setup), dice.answer)
    dice.check_none_were_missing(progress)
    return progress


def load_showdown(path: Path, guns: Path | None = None) -> Showdown:
    """The set-up alone. The file need hold no dice, nor say who draws."""
    document = tidy_keys(load_toml(path), str(path))
    name = _take_game(document)
    if not issubclass(find(name), Draw):
        raise RulesError(f"{path} is a scenario for {name}, and this takes a {Draw.title} showdown.")
    return _showdown(document, gun_table(guns), str(path))[0]


def _take_game(document: dict[str, Any]) -> str:
    return "-".join(plain(str(document.pop("game", Draw.name))).split())


def _showdown(document: dict[str, Any], guns: Mapping[str, Gun], source: str) -> tuple[Showdown, list[Entry]]:
    tables = document.pop("fighter", None)
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise RulesError(f"{source}: start each fighter with a line that reads [[fighter]].")
    if len(tables) > MOST_FIGHTERS:
        raise RulesError(f"{source}: a showdown takes at most {MOST_FIGHTERS} fighters.")
    if "distance_yards" not in document:
        raise RulesError(f"{source}: give distance_yards, above the first [[fighter]].")
    if "after_round" in document or "max_rounds" in document:
        raise RulesError(f"{source}: a scenario is one round, so take out after_round and max_rounds.")
    if isinstance(document.get("settings"), dict):
        document["settings"] = tidy_keys(document["settings"], source)
    tables = [
        tidy_keys(table, source, {"armor": "armour", "range_yards": "distance_yards"}) for table in tables
    ]
    names = {fold(str(table.get("name"))): table.get("name") for table in tables}
    entries = [
        _entry(table, names, guns, place_of(table, f"{source}: fighter {number}"))
        for number, table in enumerate(tables, 1)
    ]
    return validate(
        Showdown, {**document, "fighters": entries, "after_round": "stop"}, source, by_key=True
    ), entries


def _entry(table: dict[str, Any], names: Mapping[str, Any], guns: Mapping[str, Gun], source: str) -> Entry:
    gun = table.get("gun")
    if isinstance(gun, str | dict):
        gun = find_gun(guns, gun, source).model_dump() if isinstance(gun, str) else tidy_gun(gun, source)
        if "cold_rated" in table:
            gun["cold_rated"] = table.pop("cold_rated")
        table["gun"] = gun
    table["targets"] = [names.get(fold(str(name)), name) for name in _as_list(table.get("targets", []))]
    return validate(Entry, table, source, by_key=True)


class _TypedDice:
    """Answers the game from the fighters' lists, each from its front."""

    def __init__(self, entries: list[Entry], bell: bool, source: str) -> None:
        self._entries = entries
        self._bell = bell
        self._source = source
        self._used: Counter[tuple[str, str]] = Counter()
        self._missing: list[str] = []

    def answer(self, request: Ask) -> Any:
        if isinstance(request, Race):
            return self._race(request)
        if isinstance(request, Choice):
            return request.defaults
        number, purpose = read_key(request)
        entry = self._entries[number - 1]
        if purpose == "fan":
            return self._fan(entry)
        listed = _LISTS[purpose]
        rolls, place = getattr(entry, listed), self._used[entry.name, listed]
        if place == len(rolls):
            what = f"{request.label} ({request.words})"
            self._missing.append(
                f"{entry.name} has no roll left in {listed} for {what}. Add one to that list."
            )
            return None
        self._used[entry.name, listed] += 1
        roll = rolls[place]
        if request.dice == PERCENTILE:
            return answers.percentile_dice(roll)
        return [roll % 10 or 10] if purpose == "units" else self._spread(roll, request, entry, listed)

    def check_none_were_missing(self, progress: Progress) -> None:
        typed = {entry.name: len(entry.shot_dice) for entry in self._entries}
        for shot in (event.data for event in progress.events if event.kind == "shot"):
            if shot["fanned"] and shot["roll"] and shot["number"] > typed[shot["by"]]:
                fault = f"{shot['by']} has no die in shot_dice for fanned shot {shot['number']}"
                raise RulesError(f"{self._source}: {fault}. Give one for each shot.")
        if self._missing:
            raise RulesError(f"{self._source}: {self._missing[0]}")

    def _race(self, race: Race) -> RaceResult:
        drawing = [entry for entry in self._entries if entry.name in race.entrants]
        first, outdraw, early, unsaid = (
            [entry.name for entry in drawing if entry.draw == way]
            for way in ("first", "outdraw", "false start", None)
        )
        if unsaid:
            fault = f'say what {unsaid[0]} does, with draw = "first", "outdraw" or "wait"'
        elif len(first) > 1:
            fault = f'{first[0]} and {first[1]} cannot both draw first; in a dead heat, both "outdraw"'
        elif early and not self._bell:
            fault = f"{early[0]}'s false start needs bell = true under [settings]"
        elif not first + outdraw + early:
            fault = 'everybody waits, but somebody has to slam; give one fighter draw = "first"'
        else:
            return {"first": first[0] if first else None, "slammed": first + outdraw, "false_starts": early}
        raise RulesError(f"{self._source}: {fault}.")

    def _fan(self, entry: Entry) -> list[int]:
        """A cup is thrown whole, so ones fill in for missing dice: a fault only if a shot reads one."""
        if entry.draw_die is None and entry.draw in ("first", "outdraw"):
            raise RulesError(
                f"{self._source}: {entry.name} has no draw_die for the fan. Add one, from 0 to 9."
            )
        dice = [entry.draw_die or 0, *entry.shot_dice, *[1] * entry.fan][: entry.fan + 1]
        return [die or 10 for die in dice]

    def _spread(self, total: int, throw: Throw, entry: Entry, listed: str) -> list[int]:
        """Any dice that add up to the total will do."""
        least, most = len(throw.dice), sum(die.sides for die in throw.dice)
        if not least <= total <= most:
            bonus = ", before anything is added" if listed == "damage" else ""
            fault = (
                f"{entry.name}'s {listed} roll of {total} cannot be thrown for {throw.label} ({throw.words})"
            )
            raise RulesError(f"{self._source}: {fault}. Give {least} to {most}{bonus}.")
        spare = total - least
        dice = []
        for die in throw.dice:
            dice.append(1 + min(spare, die.sides - 1))
            spare -= dice[-1] - 1
        return dice
