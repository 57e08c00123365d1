"""Everything that the Keeper can do to the characters and guns, each inside one transaction."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from rules.campaign.changes import CAUSES, Cause, StateChange
from rules.campaign.characters import (
    MOST_KEPT,
    ROSTER,
    StoredSheet,
    full_hp,
    ready_made_sheets,
    with_ready_made,
)
from rules.campaign.choices import CHOICES, ENCOUNTERS, Encounter, KeptWounds, StoredChoices
from rules.campaign.guns import GUNS, stock_guns, with_own_copy
from rules.campaign.line_up import Pick
from rules.campaign.rolls import ROLL_MEMORY
from rules.errors import RulesError
from rules.files.sheet import GunState, Sheet
from rules.games.attributes import MOST_HP
from rules.games.guns import Gun
from rules.ids import fresh_id
from rules.store.database import Transaction, last_entry_number
from rules.store.mirror import Mirror
from rules.validation import FieldFault, InvalidInputError, validate

_SET_BY_CHANGES = ("luck", "sanity")


def _name_fault(advice: str) -> InvalidInputError:
    return InvalidInputError(advice, [FieldFault(("name",), "Name", advice)])


class RosterEditor:
    """A sheet's hit points, Luck and Sanity are never written over: a change to them is a `Cause`."""

    def __init__(self, transaction: Transaction, sheets: Mirror[StoredSheet], causes: Mirror[Cause]) -> None:
        self._transaction, self._causes = transaction, causes
        self._stored = ROSTER.within(transaction)
        self._everyone = with_ready_made(sheets.read(transaction))
        self._at = last_entry_number(transaction.sql)

    def add(
        self, sheets: Sequence[Sheet], replacing: Sequence[str] = (), *, afresh: bool = False
    ) -> list[str]:
        """A sheet takes a namesake's place only if `replacing` has their id. Returns the ids.

        Whoever is replaced keeps their wounds, Luck, Sanity and cartridges, unless they start `afresh`.
        """
        named = {it.sheet.name.casefold(): key for key, it in self._everyone.items()}
        keys: list[str] = []
        for sheet in map(self._following_the_rack, sheets):
            key = named.setdefault(sheet.name.casefold(), fresh_id())
            old = self._everyone.get(key)
            if key in keys or (old and key not in replacing):
                raise _name_fault(f"The name {sheet.name} is taken. Choose another.")
            self._put(key, _with_state_of(old.sheet, sheet) if old and not afresh else sheet)
            keys.append(key)
        self._check_room()
        if afresh:
            self._record(
                "Imported again", [self._change(key, reset=True) for key in keys if key in replacing]
            )
        return keys

    def edit(self, key: str, revision: int, fields: Mapping[str, Any], skills: Mapping[str, Any]) -> None:
        """A skill of None is removed. Others' edits since `revision` stand, unless they clash with this."""
        old = self._find(key)
        for name in (*fields, *(f"skill {name}" for name in skills)):
            if old.edited.get(name, 0) > revision:
                what = Sheet.model_fields[name].title if name in fields else name.removeprefix("skill ")
                raise RulesError(
                    f"Another console has just changed {old.sheet.name}'s {what}. Open the sheet again."
                )
        if "hp" in fields:
            raise RulesError(
                "Adjust a character's hit points, with a reason. Only the full number is edited."
            )
        totals = {name: it for name, it in {**old.sheet.skills, **skills}.items() if it is not None}
        typed = old.sheet.model_dump() | {"skills": totals, "defaulted": ()} | dict(fields)
        sheet = validate(Sheet, typed, old.sheet.name)
        others = {it.sheet.name.casefold() for other, it in self._everyone.items() if other != key}
        if sheet.name.casefold() in others:
            raise _name_fault(f"The name {sheet.name} is taken. Choose another.")
        renamed = dict(_renamed_weapons(old.sheet, sheet))
        in_hand = {"gun": renamed.get(sheet.gun, sheet.gun), "max_hp": sheet.max_hp or full_hp(old.sheet)}
        self._put(key, _with_state_of(old.sheet, sheet.model_copy(update=in_hand | {"hp": 1})))
        self._check_room()
        set_to = {name: getattr(sheet, name) for name in _SET_BY_CHANGES if name in fields}
        self._record("The sheet was edited", [self._change(key, set_to=set_to, renamed_guns=renamed)])
        self._rename_in_picks(renamed, key)
        self._rename_player(old.sheet.name, sheet.name)

    def remove(self, key: str) -> None:
        """A ready-made fighter comes back as they were shipped."""
        if self._stored.drop(key) and key in ready_made_sheets():
            self._record("The ready-made sheet was brought back", [self._change(key, reset=True)])

    def adjust(self, keys: Sequence[str], reason: str, **parts: Any) -> None:
        """`parts` are those of a `StateChange`."""
        for key in keys:
            self._find(key)
        self._record(reason or "The Keeper's adjustment", [self._change(key, **parts) for key in keys])

    def strike_out(self, cause: str, *, struck: bool) -> None:
        causes = CAUSES.within(self._transaction)
        if cause not in causes:
            raise RulesError("There is no such change to a character.")
        causes[cause] = causes[cause].model_copy(update={"struck_out": struck})

    def save_gun(self, gun: Gun | None, was: str | None, *, over_stock: bool = False) -> None:
        """`was` names the gun to edit or, with no `gun`, to remove. Whoever carries it keeps it."""
        rack = GUNS.within(self._transaction)
        stock = {name.casefold(): name for name in stock_guns(self._transaction.path.parent)}
        old_key, key = (was or "").casefold(), gun.name.casefold() if gun else None
        old = rack.pop(old_key, None) if key != old_key else rack.get(old_key)
        if gun and key:
            if key != old_key and key in rack:
                raise _name_fault(f"The name {gun.name} is taken. Choose another.")
            if key != old_key and key in stock and not over_stock:
                raise _name_fault(f"This would replace the gun table's {stock[key]}. Say so, or rename it.")
            rack[key] = gun = gun.model_copy(update={"name": stock.get(key, gun.name)})
            if len(rack) > MOST_KEPT:
                raise RulesError(f"The gun rack can hold {MOST_KEPT}. Remove some first.")
        if old and gun and gun.name != old.name:
            self._rename_gun(old.name, gun.name)
        elif old and not gun and old_key not in stock:
            for owner, sheet in self._carrying(old.name):
                self._put(owner, with_own_copy(sheet, old))

    def save_encounter(self, encounter: Encounter | None, was: str | None) -> None:
        """It takes the place of the one that `was` names, and of no other."""
        encounters = ENCOUNTERS.within(self._transaction)
        encounters.drop((was or "").casefold())
        if encounter and encounter.name.casefold() in encounters:
            raise _name_fault(f"The name {encounter.name} is taken. Choose another.")
        if encounter:
            encounters[encounter.name.casefold()] = encounter
        if len(encounters) > MOST_KEPT:
            raise RulesError(f"There can be {MOST_KEPT} encounters. Remove some first.")

    def move_kept_wounds(self) -> None:
        """From the first release's consoles to the characters. Between tables, the worse wound stands."""
        consoles, worst = CHOICES.within(self._transaction), dict[str, StateChange]()
        for table, stored in consoles.all().items():
            for kept in stored.kept_wounds:
                if kept.character in self._everyone:
                    changes = [worst.get(kept.character), self._from_kept(kept)]
                    worst[kept.character] = min(filter(None, changes), key=lambda it: it.gained.get("hp", 0))
            if stored.kept_wounds:
                consoles[table] = StoredChoices(choices=stored.choices)
        self._record("Kept from before the upgrade", list(worst.values()))

    def _from_kept(self, kept: KeptWounds) -> StateChange:
        """The old console also kept whatever had been typed, so a part that makes no sense is left out."""
        sheet, state = self._everyone[kept.character].sheet, kept.state
        gun: dict[str, Any] = {}
        for key in GunState.model_fields.keys() & state:
            with suppress(ValidationError):
                gun |= GunState.model_validate({key: state[key]}).model_dump(exclude_defaults=True)
        lost = state["hp"] - sheet.hp if isinstance(state.get("hp"), int) else 0
        return self._change(
            kept.character,
            gained={"hp": lost} if lost else {},
            guns={kept.gun or sheet.gun: gun} if gun else {},
            kept={key: state[key] for key in ("used_to", "successes") if key in state},
        )

    def _following_the_rack(self, sheet: Sheet) -> Sheet:
        """Undoes `with_own_copy`, where this rack has the very same gun."""
        gun = GUNS.within(self._transaction).get(sheet.gun.casefold()) if sheet.weapons else None
        rest = sheet.model_copy(update={"weapons": sheet.weapons[1:]})
        return rest if gun and with_own_copy(rest, gun) == sheet else sheet

    def _find(self, key: str) -> StoredSheet:
        if key not in self._everyone:
            raise RulesError("That character is no longer on the roster.")
        return self._everyone[key]

    def _put(self, key: str, sheet: Sheet) -> None:
        stored = StoredSheet(sheet=sheet)
        if old := self._everyone.get(key):
            before, after, revision = _flat(old.sheet), _flat(sheet), old.revision + 1
            edited = {name: revision for name in before | after if before.get(name) != after.get(name)}
            stored = StoredSheet(sheet=sheet, revision=revision, edited=old.edited | edited)
        self._stored[key] = self._everyone[key] = stored

    def _check_room(self) -> None:
        if len(self._stored) > MOST_KEPT:
            raise RulesError(f"The roster can hold {MOST_KEPT}. Remove some first.")

    def _change(self, key: str, **parts: Any) -> StateChange:
        return StateChange(character=key, at=self._at, **parts)

    def _record(self, reason: str, changes: Sequence[StateChange]) -> None:
        if made := tuple(change for change in changes if not change.empty):
            cause = Cause(reason=reason, written=time.time(), changes=made, by_keeper=True)
            CAUSES.within(self._transaction)[fresh_id()] = cause

    def _carrying(self, gun: str) -> list[tuple[str, Sheet]]:
        sheets = ((key, it.sheet) for key, it in self._everyone.items())
        return [(key, sheet) for key, sheet in sheets if sheet.gun == gun and not sheet.owns(gun)]

    def _rename_gun(self, old: str, new: str) -> None:
        for key, sheet in self._carrying(old):
            self._put(key, sheet.model_copy(update={"gun": new}))
        changes = (change for it in self._causes.read(self._transaction).values() for change in it.changes)
        users = {change.character for change in changes if _speaks_of(change, old)}
        users |= {key for key, it in self._everyone.items() if old in it.sheet.gun_states}
        users &= {key for key, it in self._everyone.items() if not it.sheet.owns(old)}
        self._record(
            "A gun was renamed", [self._change(key, renamed_guns={old: new}) for key in sorted(users)]
        )
        self._rename_in_picks({old: new})

    def _rename_in_picks(self, guns: Mapping[str, str], character: str | None = None) -> None:
        def renamed(picks: Sequence[Pick]) -> tuple[Pick, ...]:
            return tuple(
                it.model_copy(update={"gun": guns[it.gun]})
                if it.gun and it.gun in guns and character in (None, it.character)
                else it
                for it in picks
            )

        consoles, encounters = CHOICES.within(self._transaction), ENCOUNTERS.within(self._transaction)
        for table, stored in consoles.all().items() if guns else ():
            lists = {"picks": renamed(stored.choices.picks), "last": renamed(stored.choices.last)}
            consoles[table] = stored.model_copy(update={"choices": stored.choices.model_copy(update=lists)})
        for name, encounter in encounters.all().items() if guns else ():
            if (picks := renamed(encounter.picks)) != encounter.picks:
                encounters[name] = encounter.model_copy(update={"picks": picks})

    def _rename_player(self, old: str, new: str) -> None:
        """They keep their seat, their rolls' habits, and the dice that were taught under their old name."""
        if old == new:
            return
        memories, consoles = ROLL_MEMORY.within(self._transaction), CHOICES.within(self._transaction)
        for table, memory in memories.all().items():
            habits = {new if name == old else name: it for name, it in memory.habits.items() if name != new}
            memories[table] = memory.model_copy(update={"habits": habits})
        for table, stored in consoles.all().items():
            players = tuple(
                it.model_copy(update={"name": new, "dice_set": it.dice_set or old}) if it.name == old else it
                for it in stored.choices.players
                if it.name != new
            )
            choices = stored.choices.model_copy(update={"players": players})
            consoles[table] = stored.model_copy(update={"choices": choices})


def _with_state_of(old: Sheet, new: Sheet) -> Sheet:
    """The new sheet, starting from the old one's wounds, Luck, Sanity and cartridges."""
    full = full_hp(new)
    lasting = (*_SET_BY_CHANGES, "gun_states", "in_shock", "kept")
    kept = {key: getattr(old, key) for key in lasting if getattr(old, key) is not None}
    hp = max(-MOST_HP, full - (full_hp(old) - old.hp))
    return new.model_copy(update=kept | {"hp": hp, "max_hp": full})


def _flat(sheet: Sheet) -> dict[str, Any]:
    skills = {f"skill {name}": total for name, total in sheet.skills.items()}
    return dict(sheet) | skills | {"max_hp": full_hp(sheet)}


def _renamed_weapons(old: Sheet, new: Sheet) -> Iterator[tuple[str, str]]:
    """A name that has gone, in whose place in the list stands a name that is new."""
    before, after = ([weapon.name for weapon in it.weapons] for it in (old, new))
    return (
        (was, now) for was, now in zip(before, after, strict=False) if was not in after and now not in before
    )


def _speaks_of(change: StateChange, gun: str) -> bool:
    return gun in change.guns or gun in change.renamed_guns.values()
