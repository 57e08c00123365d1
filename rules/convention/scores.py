"""Running totals for each event and each of its days, so that no page has to add up duels."""

from collections.abc import Iterable
from dataclasses import dataclass
from sqlite3 import Connection

from rules.wire.hall import DuelResult

SHOWN = 20


@dataclass(frozen=True, slots=True)
class Score:
    who: str
    name: str
    wins: int
    duels: int
    earliest_ms: float | None  # The bounds of their fastest draw.
    latest_ms: float | None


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


def best(db: Connection, period: str) -> dict[str, list[Score]]:
    """A draw ranks by its latest bound, which is the speed that it is proved to have had."""
    orders = {
        "leaders": "ORDER BY wins DESC, duels, coalesce(latest_ms, 1e9), who",
        "fastest": "AND latest_ms IS NOT NULL ORDER BY latest_ms, who",
    }
    query = "SELECT who, name, wins, duels, earliest_ms, latest_ms FROM hall_scores WHERE period = ?"
    return {
        title: [Score(*row) for row in db.execute(f"{query} {order} LIMIT {SHOWN}", (period,))]
        for title, order in orders.items()
    }
