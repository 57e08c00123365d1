"""The hall as its pages show it."""

import re
from dataclasses import replace

from rules.convention.bracket import Match
from rules.convention.decisions import Decisions
from rules.convention.fact_store import FactStore
from rules.convention.hall import Hall
from rules.convention.scores import Score
from rules.convention.walk_up.service import today
from rules.wire.hall import Person, TableReport
from rules.wire.message import Message, Part

SILENT = "No word from its referee."


class TableRow(Part):
    """A table as its referee last reported it. One that is silent has no `url`."""

    table: str
    walk_up: bool
    doing: str = "silent"
    url: str | None = None
    cups: int = 0
    troubles: tuple[str, ...] = (SILENT,)
    playing: tuple[Person, ...] = ()
    queue: tuple[Person, ...] = ()


class MatchRow(Part):
    """A `Match`, with the names as they are shown."""

    key: str
    sides: tuple[Person | None, ...]
    winner: str | None
    bye: bool
    table: str | None
    missed: bool
    unsure: bool
    walkover: bool
    overruled: bool


class ChangedName(Part):
    who: str
    was: str
    name: str
    merged: bool


class Records(Message):
    """The best scores. On a table's feed, they are today's."""

    channel = "today"
    retained = True

    leaders: tuple[Score, ...]
    fastest: tuple[Score, ...]


class HallOverview(Records):
    """The event's scores, tables and bracket, as anyone may see them."""

    channel = "hall"

    tables: tuple[TableRow, ...]
    rounds: tuple[tuple[MatchRow, ...], ...]


class OrganiserOverview(HallOverview):
    """Only the organiser sees what ails a table, what a changed name used to be, and the secrets."""

    channel = "organiser"

    today: Records
    renamed: tuple[ChangedName, ...]
    kiosks: dict[str, str]
    check_in_codes: dict[str, str]

    def public(self) -> HallOverview:
        tables = tuple(table.model_copy(update={"troubles": ()}) for table in self.tables)
        return HallOverview(leaders=self.leaders, fastest=self.fastest, tables=tables, rounds=self.rounds)


async def records(facts: FactStore, day: str | None = None) -> Records:
    best = await facts.best(day)
    leaders, fastest = (
        tuple(replace(it, name=facts.decisions.people.name_of(it.who, it.name)) for it in best[title])
        for title in ("leaders", "fastest")
    )
    return Records(leaders=leaders, fastest=fastest)


async def overview(hall: Hall, kiosks: dict[str, str]) -> OrganiserOverview:
    best, todays = await records(hall.facts), await records(hall.facts, today())
    decisions, reports = hall.facts.decisions, hall.tables
    tables = sorted(reports.keys() | decisions.modes.keys(), key=_naturally)
    return OrganiserOverview(
        leaders=best.leaders,
        fastest=best.fastest,
        tables=tuple(_table(table, reports.get(table), decisions) for table in tables),
        rounds=tuple(tuple(_match(match, decisions) for match in matches) for matches in decisions.rounds),
        today=todays,
        renamed=tuple(
            ChangedName(
                who=who, was=it.was, name=decisions.people.name_of(who, it.was), merged=bool(it.same_as)
            )
            for who, it in decisions.people.aliases.items()
            if it.name or it.same_as
        ),
        kiosks=kiosks,
        check_in_codes=decisions.check_in_codes,
    )


def _naturally(name: str) -> str:
    """So that table-2 comes before table-10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(32), name)


def _table(table: str, report: TableReport | None, decisions: Decisions) -> TableRow:
    if report is None:
        return TableRow(table=table, walk_up=decisions.walk_up(table))
    return TableRow(
        table=table,
        walk_up=decisions.walk_up(table),
        doing=report.doing,
        url=report.url,
        cups=report.cups,
        troubles=report.troubles,
        playing=tuple(map(decisions.people.shown, report.playing)),
        queue=tuple(map(decisions.people.shown, report.queue)),
    )


def _match(match: Match, decisions: Decisions) -> MatchRow:
    return MatchRow(
        key=match.key,
        sides=tuple(decisions.people.shown(side) if side else None for side in match.sides),
        winner=match.winner.who if match.winner else None,
        bye=match.bye,
        table=match.table,
        missed=match.missed,
        unsure=match.unsure,
        walkover=match.walkover,
        overruled=match.overruled,
    )
