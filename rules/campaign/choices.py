"""What each table's consoles remember from one set-up to the next, and the encounters saved for later."""

from typing import Any

from pydantic import Field, JsonValue

from rules.campaign.line_up import MOST_PICKS, Pick
from rules.games.draw.shooter import GUN_STATE
from rules.games.kit import Name
from rules.store.documents import Collection
from rules.validation import Strict
from rules.wire.public import Player

Draft = dict[str, JsonValue]
MOST_REMEMBERED = 1000
_WOUNDS = {"hp", "max_hp", "unconscious", "used_to", "successes", *GUN_STATE}


class RememberedPlayer(Player):
    """`owns` is for showdowns, where the dice beyond a d10 only do damage."""

    owns_in: dict[str, tuple[int, ...]] = Field(default_factory=dict)  # By game, for the others.


class Choices(Strict):
    """Drafts, which need not make a legal fight yet."""

    game: str = Field("draw", max_length=40)
    setups: dict[str, Draft] = Field(default_factory=dict, max_length=100)  # By game.
    picks: tuple[Pick, ...] = ()  # What each character last carried, wore and declared.
    players: tuple[RememberedPlayer, ...] = ()
    last: tuple[Pick, ...] = Field((), max_length=MOST_PICKS)  # The last showdown's fighters.
    window_s: float | None = None

    def merged(self, change: "Choices") -> "Choices":
        """Takes only the fields that `change` was given; and of their lists, only the items that it has."""
        picks = {it.character: it for it in (*self.picks, *change.picks)}
        players = {it.name: it for it in (*self.players, *change.players)}
        return self.model_copy(
            update={key: getattr(change, key) for key in change.model_fields_set}
            | {
                "setups": self.setups | change.setups,
                "picks": tuple(picks.values())[-MOST_REMEMBERED:],
                "players": tuple(players.values())[-MOST_REMEMBERED:],
            }
        )


class KeptWounds(Strict):
    """What the first release's console kept of a fighter after a fight."""

    character: str
    gun: str | None
    state: dict[str, Any]


class StoredChoices(Strict):
    choices: Choices = Field(default_factory=Choices)
    kept_wounds: tuple[KeptWounds, ...] = ()  # Until they have been moved to their characters.


def _by_id_and_without_wounds(old: dict[str, Any]) -> dict[str, Any]:
    picks, wounds = [], []
    for pick in old.get("picks", ()):
        who, state = {"character": pick["name"].casefold(), "gun": pick.get("gun")}, pick.get("state", {})
        others = {key: it for key, it in state.items() if key not in _WOUNDS}
        picks.append(who | {"plan": pick.get("plan"), "targets": pick.get("targets", ()), "state": others})
        if kept := {key: it for key, it in state.items() if key in _WOUNDS}:
            wounds.append(who | {"state": kept})
    last = [{"character": name.casefold()} for name in old.get("last", ())]
    return {"choices": old | {"picks": picks, "last": last}, "kept_wounds": wounds}


CHOICES = Collection(
    "console", StoredChoices, "what the console last set up at {name}", [_by_id_and_without_wounds]
)


class Encounter(Strict):
    """Fighters and their ground, made ready before the evening."""

    name: Name = Field(title="Name")
    picks: tuple[Pick, ...] = Field(min_length=1, max_length=MOST_PICKS, title="Fighters")
    ground: Draft = Field(default_factory=dict)


ENCOUNTERS = Collection("encounters", Encounter, "the encounter {name}")  # By name in lower case.
