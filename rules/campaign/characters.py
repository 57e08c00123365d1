"""A character: the sheet as it is stored, and how they stand after all that has happened to them."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, Literal

from pydantic import Field

from rules.campaign.changes import StateChange
from rules.files.fighters import Sheet, ready_made
from rules.files.sheet import GunState
from rules.games.attributes import MOST_HP, MOST_SKILL, UNCONSCIOUS_AT
from rules.games.guns import Gun
from rules.store.documents import Collection
from rules.validation import Strict

MOST_KEPT = 500  # Of characters, of guns, and of encounters.


class StoredSheet(Strict):
    """The character's changes are counted from its hit points, Luck, Sanity and guns' states."""

    sheet: Sheet
    revision: int = 1
    edited: dict[str, int] = Field(default_factory=dict)  # For each field, the revision that last changed it.


# By id. The first release stored each sheet under its name in lower case, and that is now its id.
ROSTER = Collection("roster", StoredSheet, "the roster's {name}", [lambda sheet: {"sheet": sheet}])


class Character(Sheet):
    """A sheet with its hit points, Luck, Sanity and guns as they are now."""

    id: str
    revision: int  # Of the sheet. 0 for a ready-made one that has never been edited.
    state: Literal["standing", "unconscious", "dead"]

    @property
    def sheet(self) -> Sheet:
        return Sheet.model_construct(**{key: getattr(self, key) for key in Sheet.model_fields})

    def in_fight(self, guns: Mapping[str, Gun], gun: str | None = None) -> dict[str, Any]:
        """Their place in a set-up, wounds and all. What happens to it there comes back to them."""
        entry = self.entry(self.in_hand(guns, gun))
        for carried in (entry, *entry["spare_guns"]):
            if state := self.gun_states.get(carried["gun"]["name"]):
                carried |= state.model_dump()
                if state.loaded is not None:
                    carried["loaded"] = min(state.loaded, carried["gun"]["holds"])
        return entry | {"character": self.id, "unconscious": self.in_shock and self.hp > UNCONSCIOUS_AT}

    def copy_in_fight(self, guns: Mapping[str, Gun], gun: str | None, name: str) -> dict[str, Any]:
        """The place of somebody just like them, who is unhurt, and whose wounds are not theirs."""
        own = {"name": name, "hp": self.max_hp, "character": None, "copy_of": self.id}
        return self.entry(self.in_hand(guns, gun)) | own


@cache
def ready_made_sheets() -> dict[str, StoredSheet]:
    """By id. One that the Keeper edits or replaces is stored under the same id."""
    return {sheet.name.casefold(): StoredSheet(sheet=sheet, revision=0) for sheet in ready_made()}


def with_ready_made(stored: Mapping[str, StoredSheet]) -> dict[str, StoredSheet]:
    """The Keeper's own, and then each ready-made one whose id and name are both free."""
    taken = {*stored, *(it.sheet.name.casefold() for it in stored.values())}
    return {**stored, **{key: it for key, it in ready_made_sheets().items() if key not in taken}}


def full_hp(sheet: Sheet) -> int:
    return max(sheet.hp, sheet.max_hp or 1)


class _Running:
    """A character's state while their changes are counted up."""

    def __init__(self, sheet: Sheet) -> None:
        self.full = full_hp(sheet)
        self.hp = sheet.hp
        self.numbers = {"luck": sheet.luck, "sanity": sheet.sanity}
        self.shocked = sheet.in_shock
        self.guns = {name: state.model_dump() for name, state in sheet.gun_states.items()}
        self.kept = dict(sheet.kept)

    def apply(self, change: StateChange) -> None:
        if change.healed:
            self.hp, self.shocked = self.full, False
        if change.reloaded:
            self.guns = {}
        self.numbers |= change.set_to
        for key, amount in change.gained.items():
            if key == "hp":
                self.hp = max(-MOST_HP, min(self.full, self.hp + amount))
                self.shocked = self.shocked and amount < 0
            elif (number := self.numbers[key]) is not None:
                self.numbers[key] = max(0, min(MOST_SKILL, number + amount))
        if change.unconscious is not None:
            self.shocked = change.unconscious
        if change.renamed_guns:
            self.guns = {change.renamed_guns.get(name, name): it for name, it in self.guns.items()}
        for name, parts in change.guns.items():
            self.guns[name] = self.guns.get(name, {}) | parts
        self.kept |= change.kept


def character_after(key: str, stored: StoredSheet, changes: Iterable[StateChange]) -> Character:
    now = _Running(stored.sheet)
    for change in changes:
        now = _Running(stored.sheet) if change.reset else now
        now.apply(change)
    out = now.shocked or now.hp <= UNCONSCIOUS_AT
    fields: dict[str, Any] = {
        **now.numbers,
        "hp": now.hp,
        "max_hp": now.full,
        "in_shock": now.shocked,
        "gun_states": {name: GunState.model_validate(parts) for name, parts in now.guns.items()},
        "kept": now.kept,
    }
    return Character.model_construct(
        **dict(stored.sheet) | fields,
        id=key,
        revision=stored.revision,
        state="dead" if now.hp <= 0 else "unconscious" if out else "standing",
    )
