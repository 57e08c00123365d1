"""The gun table: ours, with the Keeper's own file laid over it."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import Field

from rules.errors import RulesError
from rules.files.reading import load_toml, place_of, simplify, tidy_keys
from rules.games.guns import Gun
from rules.games.kit import plain
from rules.validation import Strict, validate

SHIPPED = Path(__file__).with_name("guns.toml")
_AS_BOOKS_HAVE_IT = {"range": "range_yards", "malf": "malfunction", "ammo": "holds", "capacity": "holds"}

AnyGun = TypeVar("AnyGun", bound=Gun)


class _GunFile(Strict):
    gun: list[dict[str, Any]] = Field([], max_length=500)


def gun_table(own: Path | None = None) -> dict[str, Gun]:
    """Guns by name. An entry that names a gun already in the table need only give what differs."""
    table: dict[str, Gun] = {}
    for path in filter(None, (SHIPPED, own)):
        listed = validate(_GunFile, tidy_keys(load_toml(path), str(path)), str(path), by_key=True).gun
        for number, typed in enumerate(listed, 1):
            entry = tidy_gun(typed, f"{path}: gun {number}")
            if "name" not in entry:
                raise RulesError(f"{path}: gun {number} needs a name.")
            known = match_gun(table, str(entry["name"]))
            whole = known.model_dump() | entry | {"name": known.name} if known else entry
            gun = validate(Gun, whole, place_of(entry, f"{path}: gun {number}"), by_key=True)
            table[gun.name] = gun
    return table


@cache
def shipped_guns() -> frozenset[str]:
    return frozenset(gun_table())


def own_file(folder: Path) -> Path | None:
    """The Keeper's own table, if there is one in this folder."""
    path = folder / SHIPPED.name
    return path if path.exists() else None


def tidy_gun(typed: Mapping[str, Any], source: str) -> dict[str, Any]:
    """Takes "Single Action" for "single", and "break_open" or "break" for "break-open"."""
    gun = tidy_keys(typed, source, _AS_BOOKS_HAVE_IT)
    for key in ("action", "size"):
        if isinstance(gun.get(key), str):
            word = plain(gun[key]).removesuffix(" action")
            gun[key] = "break-open" if word in ("break", "break open") else word
    if gun.get("action") == "gatling":
        gun.setdefault("size", "gatling")
    return gun


def match_gun(table: Mapping[str, AnyGun], name: str) -> AnyGun | None:
    wanted = simplify(name.casefold().removesuffix("(stand-in)"))
    return next((gun for gun in table.values() if simplify(gun.name) == wanted), None)


def find_gun(table: Mapping[str, Gun], name: str, source: str) -> Gun:
    """By its whole name, or by a part that no other gun shares: "Peacemaker"."""
    near = [gun for gun in table.values() if simplify(name) in simplify(gun.name)]
    if gun := match_gun(table, name) or (near[0] if len(near) == 1 else None):
        return gun
    choices = "; ".join(gun.name for gun in near or table.values())
    raise RulesError(f"{source}: no one gun is called {name[:80]!r}. Choose from: {choices}.")
