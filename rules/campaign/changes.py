"""What has happened to characters: each fight, roll or adjustment, with the changes that it made."""

from collections.abc import Mapping
from typing import Any

from pydantic import Field, JsonValue

from rules.games.attributes import UNCONSCIOUS_AT
from rules.store.documents import Collection
from rules.validation import Strict

NUMBERS = {"hp": "hit points", "luck": "Luck", "sanity": "Sanity"}
_GUN_WORDS = (("warmed", "warmed", "cold"), ("damp", "damp", "dry"), ("warps", "warped", "straight"))
_UNDERSTOOD = {*NUMBERS, "character", "before", "max_hp", "state", "guns"}


class StateChange(Strict):
    """One change to one character. Its parts apply in the order written here."""

    character: str
    at: int  # The number of the journal's entry that it follows.
    reset: bool = False  # Back to the sheet's own numbers.
    healed: bool = False  # No wounds.
    reloaded: bool = False  # Every gun full and sound.
    set_to: dict[str, int | None] = Field(default_factory=dict)  # Luck and Sanity.
    gained: dict[str, int] = Field(
        default_factory=dict
    )  # Amounts, so that a correction leaves later ones be.
    unconscious: bool | None = None  # From shock, whatever the hit points.
    renamed_guns: dict[str, str] = Field(default_factory=dict)
    guns: dict[str, dict[str, JsonValue]] = Field(default_factory=dict)  # By gun, the parts that changed.
    kept: dict[str, JsonValue] = Field(default_factory=dict)  # Whatever else a game wants remembered.

    @property
    def empty(self) -> bool:
        return not self.model_dump(exclude_defaults=True, exclude={"character", "at"})

    def in_words(self) -> list[str]:
        words = [
            phrase
            for phrase, said in {
                "as on the sheet": self.reset,
                "healed": self.healed,
                "guns loaded and sound": self.reloaded,
                "unconscious": self.unconscious,
                "conscious": self.unconscious is False,
            }.items()
            if said
        ]
        words += (f"{NUMBERS[key]} set to {'none' if it is None else it}" for key, it in self.set_to.items())
        words += (f"{NUMBERS[key]} {it:+}".replace("-", "−") for key, it in self.gained.items())
        words += (f"{old} is now the {new}" for old, new in self.renamed_guns.items())
        for gun, parts in self.guns.items():
            loaded = parts.get("loaded")
            said = [f"{'fully' if loaded is None else loaded} loaded"] if "loaded" in parts else []
            said += [str(parts["condition"])] if "condition" in parts else []
            said += [yes if parts[key] else no for key, yes, no in _GUN_WORDS if key in parts]
            words += [f"{gun}: {', '.join(said)}"] if said else []
        return words


class Cause(Strict):
    """A fight or a roll, stored under its id and worked out afresh as it goes on; or an adjustment."""

    reason: str
    written: float  # Unix time.
    changes: tuple[StateChange, ...]
    by_keeper: bool = False
    struck_out: bool = False  # The Keeper has said that it does not count.


CAUSES = Collection("character changes", Cause, "the change {name} to a character")


def difference(before: Mapping[str, Any], now: Mapping[str, Any], at: int) -> StateChange:
    """From one `Card.lasting` to a later one."""
    had = {gun["name"]: gun for gun in before.get("guns", ())}
    guns = {
        gun["name"]: {key: it for key, it in gun.items() if had.get(gun["name"], {}).get(key) != it}
        for gun in now.get("guns", ())
    }
    numbers = [key for key in NUMBERS if now.get(key) is not None and before.get(key) is not None]
    return StateChange(
        character=now["character"],
        at=at,
        gained={key: now[key] - before[key] for key in numbers if now[key] != before[key]},
        unconscious=None if _shocked(now) == _shocked(before) else _shocked(now),
        guns={
            name: {k: it for k, it in parts.items() if k != "name"} for name, parts in guns.items() if parts
        },
        kept={key: it for key, it in now.items() if key not in _UNDERSTOOD and before.get(key) != it},
    )


def _shocked(lasting: Mapping[str, Any]) -> bool:
    return lasting.get("state") == "unconscious" and lasting.get("hp", 0) > UNCONSCIOUS_AT
