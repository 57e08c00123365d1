"""Running totals for each event and each of its days, so that no page has to add up duels."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from sqlite3 import Connection

from rules.wire.hall import DuelResult

SHOWN = 20
SELECT = "SELECT who, name, wins, duels, earliest_ms, latest_ms FROM hall_scores WHERE period = ?"


@dataclass(frozen=True, slots=True)
class Score:
    """One person's totals for an event or a day."""

    who: str
    name: str
    wins: int
    duels: int
    earliest_ms: float | None  # The bounds of their fastest draw.
    latest_ms: float | None

    @property
    def proved_ms(self) -> float:
        """A draw ranks by its latest bound, which is the speed that it is proved to have had."""
        return math.inf if self.latest_ms is None else self.latest_ms


def day_of(event: str, day: str) -> str:
    return f"{event} {day}"


def count(db: Connection, duel: str, result: DuelResult, times: int) -> None:
    """Adds a result to the totals or, with `times` -1, takes it out. Every timed draw is kept for that."""
    for period in (result.event, day_of(result.event, result.day)):
        for mark in result.marks:
            whose = (period, mark.who)
            db.execute(
                "INSERT INTO hall_scores VALUES (?, ?, ?, ?, ?, NULL, NULL) ON CONFLICT DO UPDATE "
                "SET wins = wins + excluded.wins, duels = duels + excluded.duels",
                (*whose, mark.name, times * mark.won, times),
            )
            if mark.draw_ms and times > 0:
                draw = (*whose, mark.draw_ms[1], duel, mark.draw_ms[0])
                db.execute("INSERT OR IGNORE INTO hall_draws VALUES (?, ?, ?, ?, ?)", draw)
            elif mark.draw_ms:
                db.execute("DELETE FROM hall_draws WHERE period = ? AND who = ? AND duel = ?", (*whose, duel))
            db.execute(
                "UPDATE hall_scores SET (earliest_ms, latest_ms) = (SELECT earliest_ms, latest_ms "
                "FROM hall_draws WHERE period = ? AND who = ? ORDER BY latest_ms LIMIT 1) "
                "WHERE period = ? AND who = ?",
                whose * 2,
            )
            db.execute("DELETE FROM hall_scores WHERE period = ? AND who = ? AND duels = 0", whose)


def recount(db: Connection, results: Iterable[tuple[str, DuelResult]]) -> None:
    db.execute("DELETE FROM hall_scores")
    db.execute("DELETE FROM hall_draws")
    for duel, result in results:
        count(db, duel, result, +1)


def total(db: Connection, period: str, ids: Collection[str]) -> Score | None:
    """The sum of the scores under these ids, which are all one person's."""
    parts = [Score(*row) for who in ids for row in db.execute(f"{SELECT} AND who = ?", (period, who))]
    if not parts:
        return None
    fastest = min(parts, key=lambda it: it.proved_ms)
    return replace(fastest, wins=sum(it.wins for it in parts), duels=sum(it.duels for it in parts))


def best(db: Connection, period: str, merged: Mapping[str, Collection[str]]) -> dict[str, list[Score]]:
    """`merged` has every id of each person with several. They are added up here, so a merge can be undone."""
    sums = [replace(it, who=who) for who, ids in merged.items() if (it := total(db, period, ids))]
    summed = {who for ids in merged.values() for who in ids}

    def top(clauses: str) -> list[Score]:
        rows = db.execute(f"{SELECT} {clauses} LIMIT ?", (period, SHOWN + len(summed)))
        return [Score(*row) for row in rows if row[0] not in summed] + sums

    leaders = top("ORDER BY wins DESC, duels, coalesce(latest_ms, 1e9), who")
    timed = [it for it in top("AND latest_ms NOTNULL ORDER BY latest_ms, who") if it.latest_ms is not None]
    return {
        "leaders": sorted(leaders, key=lambda it: (-it.wins, it.duels, it.proved_ms, it.who))[:SHOWN],
        "fastest": sorted(timed, key=lambda it: (it.proved_ms, it.who))[:SHOWN],
    }
