"""A past duel as it was announced, and whether its answers still replay to that."""

from collections.abc import Sequence
from typing import Any

from pydantic_core import to_jsonable_python

from rules.games.game import Event
from rules.store.entries import Entry, Told
from rules.store.record import DuelRecord
from rules.wire.public import Answered


def announced(entries: Sequence[Entry]) -> list[Event]:
    """The game's events in the words of the day, with every undo and correction applied."""
    events: list[Event] = []
    for entry in entries:
        if not isinstance(entry, Told):
            continue
        said = entry.announcement
        if entry.event:
            events.append(Event(said.kind, said.text, said.data, said.why))
        elif "kept" in said.data:
            events[said.data["kept"] :] = [
                Event(**it | {"why": tuple(it["why"])}) for it in said.data["events"]
            ]
    return events


def standing_answers(record: DuelRecord) -> list[Answered]:
    """Without its game, those that a correction has set aside cannot be told from the rest, and stay in."""
    try:
        return record.standing
    except Exception:  # noqa: BLE001  A game from outside may be gone, or changed in any way.
        return list(record.answers.values())


def discrepancy(record: DuelRecord, entries: Sequence[Entry]) -> str | None:
    """Where today's rules part from what was announced. Wording may differ; facts may not."""
    then, now = announced(entries), record.progress.events
    for old, new in zip(then, now, strict=False):
        if old.kind != new.kind or not _holds(old.data, new.data):
            return f'"{old.text}" now replays as "{new.text}"'
    if len(then) != len(now):
        return f"{len(then)} events were announced, and {len(now)} replay"
    outcome = record.progress.outcome
    ended = record.ended and {key: record.ended[key] for key in ("winners", "data")}
    if not _holds(ended, to_jsonable_python(outcome)):
        return "the outcome differs"
    return None


def _holds(old: Any, new: Any) -> bool:
    """Whether all that was recorded is still so. A later release may add keys."""
    if old == new:
        return True
    if isinstance(old, dict) and isinstance(new, dict):
        return all(key in new and _holds(value, new[key]) for key, value in old.items())
    if isinstance(old, list | tuple) and isinstance(new, list | tuple):
        return len(old) == len(new) and all(map(_holds, old, new))
    return False
