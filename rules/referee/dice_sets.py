"""Passes requests to seats with a set of dice, and stores what they learn."""

from collections.abc import Mapping
from typing import Any

from pydantic import JsonValue

from rules.errors import RulesError
from rules.ids import fresh_id
from rules.referee.transport import Transport
from rules.store.dice_sets import DICE_SETS
from rules.store.store import Store
from rules.validation import validate
from rules.wire.seats import Request

LEARNING_TRIES = 4


class Teaching:
    """A seat's new set replaces only the set that it began with, so no lesson overwrites another."""

    def __init__(self, store: Store, transport: Transport) -> None:
        self._store = store
        self._transport = transport
        self._began_with: dict[tuple[str, str], JsonValue] = {}  # For each seat and set, while it is taught.

    async def request(
        self, seat: str, action: str, args: Mapping[str, Any], dice_set: str | None
    ) -> dict[str, Any]:
        if dice_set is None:
            return await self._ask(seat, action, args)
        for _ in range(LEARNING_TRIES if action == "learn" else 1):
            stored = await DICE_SETS.get(self._store, dice_set)
            result = await self._ask(seat, action, {**args, "dice_set": stored})
            if action == "teach":
                self._began_with = {it: set_ for it, set_ in self._began_with.items() if it[0] != seat}
                self._began_with[seat, dice_set] = stored
            if (learnt := result.get("dice_set")) is None:
                return result
            began_with = stored if action == "learn" else self._began_with.get((seat, dice_set), stored)
            if await self._replace(dice_set, began_with, learnt):
                return result
        raise RulesError(f"{dice_set}'s dice were taught elsewhere meanwhile. Start this lesson again.")

    async def add_keys(self, name: str, keys: Mapping[str, JsonValue]) -> JsonValue:
        """Returns the set as it now is."""
        changed: JsonValue = await DICE_SETS.update(
            self._store, name, lambda stored: {**(stored if isinstance(stored, dict) else {}), **keys}
        )
        return changed

    async def _replace(self, name: str, old: JsonValue, new: JsonValue) -> bool:
        stored = await DICE_SETS.update(self._store, name, lambda stored: new if stored == old else stored)
        return bool(stored == new)

    async def _ask(self, seat: str, action: str, args: Mapping[str, Any]) -> dict[str, Any]:
        hub, _, name = seat.partition("/")
        fields = {"id": fresh_id(), "seat": name, "action": action, "args": args}
        response = await self._transport.ask(hub, validate(Request, fields, "The request"))
        if response.error:
            raise RulesError(response.error)
        return response.result
