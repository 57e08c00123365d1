"""The hall as its pages show it."""

import re
from dataclasses import asdict
from typing import Any

from rules.convention.bracket import Match
from rules.convention.decisions import Decisions
from rules.convention.fact_store import FactStore
from rules.convention.hall import Hall
from rules.wire.hall import Person

SILENT = "No word from its referee."


async def records(fact_store: FactStore, day: str | None = None) -> dict[str, Any]:
    best = await fact_store.best(day)
    return {
        title: [
            asdict(score) | {"name": fact_store.decisions.name_of(score.who, score.name)} for score in scores
        ]
        for title, scores in best.items()
    }


async def overview(hall: Hall, organiser: bool) -> dict[str, Any]:
    """Only the organiser sees what ails a table, and what a changed name used to be."""
    shown = await records(hall.fact_store)
    decisions, heard = hall.fact_store.decisions, hall.tables
    tables = []
    for table in sorted(heard.keys() | decisions.modes.keys(), key=_naturally):
        row: dict[str, Any] = {"table": table, "walk_up": decisions.walk_up(table), "doing": "silent"}
        row |= {"playing": [], "queue": [], "troubles": [SILENT]}
        if report := heard.get(table):
            row |= report.model_dump(exclude={"playing", "queue"})
            row["playing"] = [_person(it, decisions) for it in report.playing]
            row["queue"] = [_person(it, decisions) for it in report.queue]
        tables.append(row if organiser else row | {"troubles": []})
    shown["tables"] = tables
    shown["rounds"] = [[_match(match, decisions) for match in matches] for matches in decisions.rounds]
    if organiser:
        shown["renamed"] = [
            {"who": who, "was": it.was, "name": it.name} for who, it in decisions.aliases.items()
        ]
    return shown


def _naturally(name: str) -> str:
    """So that table-2 comes before table-10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(32), name)


def _person(person: Person, decisions: Decisions) -> dict[str, str]:
    return {"who": person.who, "name": decisions.name_of(person.who, person.name)}


def _match(match: Match, decisions: Decisions) -> dict[str, Any]:
    return {
        "key": match.key,
        "sides": [side and _person(side, decisions) for side in match.sides],
        "winner": match.winner and match.winner.who,
        "bye": match.bye,
        "table": match.table,
        "missed": match.missed,
        "overruled": match.overruled,
    }
