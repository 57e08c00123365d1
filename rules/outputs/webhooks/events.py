"""What a webhook is told of each entry. It comes from announcements, which hold no covered die."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from pydantic import BaseModel, Field

from rules.games.practice import Practice
from rules.games.rolls.names import HIDDEN_ROLL
from rules.outputs import export
from rules.store.audit import standing_answers
from rules.store.entries import Ended, Entry, Told
from rules.store.journal import Journal, NumberedEntry
from rules.store.record import DuelRecord
from rules.wire.public import Announcement

MOST_PICTURES = 4
_MAY_CHANGE_THE_RESULT = ("over", "undo", "correction")


class WebhookEvent(BaseModel):
    """The body of a `json` webhook's request."""

    id: str
    kind: str
    text: str
    time: datetime = Field(default_factory=lambda: datetime.now(UTC))
    table: str | None = None
    game: str | None = None
    duel: str | None = None
    details: tuple[str, ...] = ()
    data: dict[str, Any] = Field(default_factory=dict)
    final: bool = False  # It gives, changes or takes back the result of a duel or roll.
    replaces: str | None = None  # The id of the result that no longer stands.
    number: int = Field(0, exclude=True)  # Of its entry.
    pictures: tuple[str, ...] = Field((), exclude=True)


async def event_of(journal: Journal, numbered: NumberedEntry, everything: bool) -> WebhookEvent | None:
    if not isinstance(numbered.entry, Told) or numbered.game in (HIDDEN_ROLL, Practice.name):
        return None
    said = numbered.entry.announcement
    told: dict[str, Any] = {}
    if _may_change_the_result(numbered.entry):
        told = await _result(journal, said, (await journal.entries(numbered.duel))[: numbered.place + 1])
    if not told and everything:
        picture = said.data.get("picture") if said.kind == "dice" and not numbered.entry.event else None
        told = {"kind": said.kind, "text": said.text, "details": said.why, "data": said.data}
        told["pictures"] = [picture] if picture else []
    if not told:
        return None
    where = {"table": numbered.table, "game": numbered.game, "duel": numbered.duel}
    when = datetime.fromtimestamp(numbered.written, UTC)
    return WebhookEvent(id=said.id, number=numbered.number, time=when, **where, **told)


def _may_change_the_result(entry: Entry) -> bool:
    return isinstance(entry, Told) and not entry.event and entry.announcement.kind in _MAY_CHANGE_THE_RESULT


async def _result(journal: Journal, said: Announcement, entries: Sequence[Entry]) -> dict[str, Any]:
    """`entries` end with what was `said`. Empty if the game had no result before it, and has none after."""
    *_, (old_id, old), (_, new) = [(None, None), *_results(entries)]
    was = old and old["text"]
    optional = said.data.get("optional")  # A push, or Luck spent: nothing was wrong.
    if new is None:
        text = said.text if optional else f"Taken back: {was}"
        return {"kind": "undo", "text": text, "final": True, "replaces": old_id} if old else {}
    duel = await journal.duel(said.duel)
    assert duel is not None
    corrected = bool(old) and not optional
    details = export.highlights(duel, entries)
    answers = standing_answers(DuelRecord(duel.id, entries))
    return {
        "kind": "correction" if corrected else "result",
        "text": f"Correction: {new['text']}" if corrected else new["text"],
        "details": [*details, f"It was: {was}"] if corrected and was != new["text"] else details,
        "data": new["data"] | {"winners": new["winners"]},
        "final": True,
        "replaces": old_id if old else None,
        "pictures": [*dict.fromkeys(it.picture for it in answers if it.picture)][-MOST_PICTURES:],
    }


def _results(entries: Sequence[Entry]) -> list[tuple[str, dict[str, Any] | None]]:
    """The outcome that stood after each announcement that could change it."""
    results, outcome = [], None
    for entry in entries:
        if isinstance(entry, Ended):
            outcome = entry.outcome
        elif isinstance(entry, Told) and _may_change_the_result(entry):
            results.append((entry.announcement.id, outcome))
    return results
