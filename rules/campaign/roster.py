"""The Keeper's own fighters and guns, as the store keeps them."""

from collections.abc import Sequence
from typing import TypeVar

from rules.errors import RulesError
from rules.files.fighters import Sheet
from rules.files.guns import gun_table, own_file
from rules.games.draw.guns import Gun
from rules.store.database import Transaction
from rules.store.documents import Collection
from rules.store.store import Store

MOST_KEPT = 500  # Of fighters, and of guns.

Item = TypeVar("Item", Sheet, Gun)

# Each is stored under its name in lower case.
ROSTER = Collection("roster", Sheet, "the roster's {name}")
GUNS = Collection("gun rack", Gun, "the gun {name}")


async def save(
    store: Store, collection: Collection[Item], items: Sequence[Item], replacing: Sequence[str]
) -> None:
    """The items take the place of those named in `replacing`, and never of anything else."""
    gone = {name.casefold() for name in replacing}
    names = [item.name.casefold() for item in items]

    def saving(transaction: Transaction) -> None:
        kept = collection.within(transaction)
        others = set(kept) - gone
        for item, name in zip(items, names, strict=True):
            if name in others or names.count(name) > 1:
                raise RulesError(f"The name {item.name} is taken. Choose another.")
        if len(others) + len(items) > MOST_KEPT:
            raise RulesError(f"The {collection.name} can hold {MOST_KEPT}. Remove some first.")
        kept.update(zip(names, items, strict=True))
        for name in gone.difference(names):
            kept.drop(name)

    await store.transact(saving)


async def all_guns(store: Store) -> dict[str, Gun]:
    """The gun table, then the Keeper's file beside the journal, then the changes made in the console."""
    return gun_table(own_file(store.folder)) | {gun.name: gun for gun in (await GUNS.all(store)).values()}
