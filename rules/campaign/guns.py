"""The Keeper's own guns, which lie over the gun table."""

from functools import lru_cache
from pathlib import Path

from rules.files.guns import gun_table, own_file
from rules.files.sheet import Sheet, Weapon
from rules.games.guns import MOST_GUNS, Gun
from rules.store.documents import Collection

GUNS = Collection("gun rack", Gun, "the gun {name}")  # By name in lower case.


def stock_guns(folder: Path) -> dict[str, Gun]:
    """The gun table, then the Keeper's file beside the journal."""
    own = own_file(folder)
    return dict(_read_table(own, own.stat().st_mtime_ns if own else 0))


def with_own_copy(sheet: Sheet, gun: Gun | None) -> Sheet:
    """So that whoever holds a gun from the rack still has it when the rack does not."""
    if gun is None or sheet.owns(gun.name) or len(sheet.weapons) == MOST_GUNS:
        return sheet
    return sheet.model_copy(update={"weapons": (Weapon(**dict(gun)), *sheet.weapons)})


@lru_cache(maxsize=1)
def _read_table(own: Path | None, _changed_at: int) -> dict[str, Gun]:
    return gun_table(own)
