"""Prints a past duel: the evidence for each answer, then what was announced."""

import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from hub.errors import HubError
from hub.output import printable
from hub.tools.stored import store_to_read
from rules.games import catalogue
from rules.homebrew.loader import fault_in_words
from rules.referee import announcements
from rules.store.audit import announced, discrepancy
from rules.store.entries import Entry
from rules.store.record import DuelRecord, subject
from rules.store.store import Store
from rules.wire.public import Answered, Verdict


async def list_duels(as_json: bool) -> None:
    with store_to_read() as store:
        duels = await store.journal.duels(limit=30)
    for duel in duels:
        ending = duel.outcome["text"] if duel.outcome else "Unfinished."
        if as_json:
            print(json.dumps(asdict(duel) | {"players": [player.name for player in duel.players]}))
        else:
            when = time.strftime("%Y-%m-%d %H:%M", time.localtime(duel.started))
            _say(f"{duel.id}  {when}  {duel.table}  {ending}")


async def replay_duel(duel: str, pictures: Path | None, as_json: bool) -> bool:
    """Returns False if it replays to another result. Without its game, it is shown unchecked."""
    with store_to_read() as store:
        if duel == "last":
            duel = next((last.id for last in await store.journal.duels(limit=1)), duel)
        entries = await store.journal.entries(duel)
        if not entries:
            raise HubError(f"There is no duel {duel!r} in the journal. `slamcup replay` lists the latest.")
        record = DuelRecord(duel, entries)
        if pictures:
            await _save_pictures(store, record, pictures)
    checked = record.started.game in catalogue.games()
    differs = _difference(record, entries) if checked else None
    if as_json:
        stored = [entry.model_dump(mode="json") for entry in entries]
        replays = not differs if checked else None
        print(json.dumps({"id": duel, "replays": replays, "differs": differs, "entries": stored}))
        return not differs
    for answer in record.given:
        _say(*_evidence(answer))
    print()
    for event in announced(entries):
        _say(event.text, *(f"    {reason}" for reason in event.why))
    print()
    if not checked:
        _say(f"The game {record.started.game} is not on this machine, so it has not been played again.")
    elif differs:
        _say(f"It does NOT replay to the same result: {differs}.")
    else:
        _say("It replays to the same result.")
    return not differs


def _difference(record: DuelRecord, entries: Sequence[Entry]) -> str | None:
    try:
        return discrepancy(record, entries)
    except Exception as fault:  # noqa: BLE001  A game from outside may have changed in any way.
        return fault_in_words(fault).rstrip(".")


def _say(*lines: str) -> None:
    for line in lines:
        print(printable(line))


def _evidence(answer: Answered) -> Iterator[str]:
    ask = subject(answer)
    if answer.throw:
        seen = f"; undersides {', '.join(map(str, answer.undersides))}" if answer.undersides else ""
        shown = announcements.shown(answer.throw, answer.value)
        yield f"{answer.throw.who or 'The referee'}, {ask.label}: {shown} ({answer.source}{seen})"
    else:
        yield f"{ask.label}: {json.dumps(answer.value, ensure_ascii=False)} ({answer.source})"
    if answer.verdict:
        yield from _slams(answer.verdict)


def _slams(verdict: Verdict) -> Iterator[str]:
    for slam in verdict.slams:
        span = f"between {slam.earliest_ms:.1f} and {slam.latest_ms:.1f} ms"
        yield f"    {slam.who} slammed {span} (by {slam.timed_by}); word came at {slam.arrived_ms:.1f} ms."
    for line in announcements.gap(verdict):
        yield f"    {line}"


async def _save_pictures(store: Store, record: DuelRecord, folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for number, answer in enumerate(record.given, 1):
            if answer.picture and (jpeg := await store.journal.picture(answer.picture)):
                (folder / f"{record.id}-{number}.jpg").write_bytes(jpeg)
    except OSError as fault:
        raise HubError(f"Cannot save pictures in {folder}: {fault.strerror}.") from None
