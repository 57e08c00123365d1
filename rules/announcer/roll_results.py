"""Single rolls make no announcements, so the announcer finds their results in the table's list."""

from collections.abc import Iterator

from rules.wire.public import Announcement, Rolls


class RollResults:
    """Gives each public roll's result once, and again if it changes."""

    def __init__(self) -> None:
        self._told: dict[str, str] = {}

    def new_in(self, listed: Rolls) -> Iterator[Announcement]:
        before = self._told
        self._told = {roll.id: roll.outcome.text for roll in listed.rolls if roll.outcome}
        for roll in listed.rolls:
            outcome = roll.outcome
            if outcome is None or roll.changed is None or outcome.text == before.get(roll.id):
                continue
            chosen = outcome.data.get("pushed") or outcome.data.get("luck_spent")
            kind = "correction" if roll.id in before and not chosen else "result"
            text = f"Correction. {outcome.text}" if kind == "correction" else outcome.text
            yield Announcement(id="", duel=roll.id, game=roll.game, kind=kind, text=text, data=outcome.data)
