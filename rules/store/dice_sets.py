"""Each player's set of dice. A hub writes it, with a version of its own, and the table never opens it."""

from typing import Any

from rules.store.documents import Collection

DICE_SETS: Collection[Any] = Collection("dice", object, "the set of dice of {name}")
