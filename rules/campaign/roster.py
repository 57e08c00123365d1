"""The Keeper's own fighters and guns, as the journal keeps them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from rules.errors import RulesError
from rules.files.fighters import Sheet
from rules.files.guns import gun_table, own_file
from rules.games.draw.guns import Gun
from rules.store.journal import Journal
from rules.validation import validate

FORMAT_VERSION = 1
MOST_ON_A_SHELF = 500

Item = TypeVar("Item", Sheet, Gun)


def wrapped(document: Any) -> dict[str, Any]:
    return {"version": FORMAT_VERSION, "document": document}


def unwrapped(stored: dict[str, Any]) -> Any:
    if stored["version"] > FORMAT_VERSION:
        raise RulesError("The console's records were written by a newer Slamcup. Upgrade to open them.")
    return stored["document"]


@dataclass(frozen=True)
class NamedList(Generic[Item]):
    name: str
    model: type[Item]

    async def all(self, journal: Journal) -> list[Item]:
        stored = await journal.all(self.name)
        return [validate(self.model, unwrapped(it), f"The {self.name}") for it in stored.values()]

    async def put(self, journal: Journal, items: Sequence[Item], replacing: Sequence[str]) -> None:
        """Takes the place of those named in `replacing`, and never of anything else."""
        gone = {name.casefold() for name in replacing}
        others = (await journal.all(self.name)).keys() - gone
        names = [item.name.casefold() for item in items]
        for item, name in zip(items, names, strict=True):
            if name in others or names.count(name) > 1:
                raise RulesError(f"The name {item.name} is taken. Choose another.")
        if len(others) + len(items) > MOST_ON_A_SHELF:
            raise RulesError(f"The {self.name} can hold {MOST_ON_A_SHELF}. Remove some first.")
        for item, name in zip(items, names, strict=True):
            await journal.put(self.name, name, wrapped(item.model_dump(mode="json")))
        for name in gone.difference(names):
            await journal.drop(self.name, name)


ROSTER = NamedList("roster", Sheet)
GUNS = NamedList("gun rack", Gun)


async def all_guns(journal: Journal) -> dict[str, Gun]:
    """The gun table, then the Keeper's file beside the journal, then what he has changed in the console."""
    return gun_table(own_file(journal.path.parent)) | {gun.name: gun for gun in await GUNS.all(journal)}
