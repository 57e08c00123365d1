"""Holds what a subscriber heard against the journal, and both against what the simulated players did."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from rules.store.audit import discrepancy
from rules.store.entries import Asked, Given, Told
from rules.store.record import DuelRecord

CALLS = ("first", "dead_heat")


@dataclass
class Evidence:
    heard: list
    after_stops: list  # What a referee that had been stopped said on waking.
    entries: dict  # By duel.
    outcomes: dict  # By duel, as the list of past duels has them.
    truth: dict  # By hub: when its seat got ready for each asking, and when each cup landed on what.
    errors: str

    def told(self, *kinds):
        said = (
            it.announcement for entries in self.entries.values() for it in entries if isinstance(it, Told)
        )
        return [it for it in said if it.kind in kinds or not kinds]


def complaints(evidence):
    """Nothing, if all is well."""
    found = [*_lost_or_changed(evidence)]
    slams = _slams_by_asking(evidence.truth)
    for duel, entries in evidence.entries.items():
        record = DuelRecord(duel, entries)
        troubles = [*_doubled(entries), *_untrue(record, entries, slams)]
        if differs := discrepancy(record, entries):
            troubles.append(f"changed: {differs}")
        if evidence.outcomes[duel] != record.ended:
            troubles.append("changed: the list of duels has another outcome")
        found += [f"{trouble} (duel {duel})" for trouble in troubles]
    for said in evidence.after_stops:
        if said.kind == "abandoned" or said.data.get("source") == "timeout":
            found.append(f"blamed for a stall: {said.text}")
    if "Traceback" in evidence.errors:
        found.append(f"crashed: {evidence.errors}")
    return found


def _lost_or_changed(evidence):
    stored = {said.id: said.model_dump(mode="json") for said in evidence.told()}
    for said in evidence.heard:
        if said.id not in stored:
            yield f"lost: {said.text}"
        elif stored[said.id] != said.model_dump(mode="json"):
            yield f"changed: {said.text}"


def _doubled(entries):
    """Nobody corrects anything here, and a duel is one round."""
    said = [it.announcement for it in entries if isinstance(it, Told)]
    counts = Counter(it.answer.key for it in entries if isinstance(it, Given))
    counts += Counter(it.kind for it in said if it.kind in ("drawn", "result", "over"))
    counts += Counter(it.id for it in said)
    return [f"counted twice: {what}" for what, count in counts.items() if count > 1]


def _slams_by_asking(truth):
    slams = defaultdict(list)
    for happenings in truth.values():
        asking = None
        for happening in sorted(happenings, key=lambda it: it["at"]):
            asking = happening.get("ready", asking)
            if "values" in happening:
                slams[asking].append(happening)
    return slams


def _untrue(record, entries, slams):
    race = (record.progress.answered + record.progress.open)[0]
    askings = {}
    for entry in entries:
        if isinstance(entry, Asked):
            askings[entry.key] = entry.id
        elif isinstance(entry, Told) and entry.announcement.kind in CALLS:
            landed = {it.who: slam["at"] for it in race.throws for slam in slams[askings[it.key]][:1]}
            leaders = entry.announcement.data["verdict"]["leaders"]
            if min(landed, key=landed.get, default=None) not in leaders or not landed.keys() >= {*leaders}:
                yield f"wrong call: {entry.announcement.text} The cups landed at {landed}"
        elif isinstance(entry, Given) and entry.answer.source == "camera":
            thrown = [slam["values"] for slam in slams[askings[entry.answer.key]]]
            if entry.answer.value not in thrown:
                yield f"wrong dice: {entry.answer.value} for {thrown}"
