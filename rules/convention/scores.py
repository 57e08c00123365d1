"""Running totals for each event and each of its days, so that no page has to add up duels."""

from dataclasses import dataclass
from sqlite3 import Connection

from rules.wire.hall import DuelResult

SHOWN = 20

SCHEMA = (
    """CREATE TABLE hall_scores (
        period TEXT NOT NULL, who TEXT NOT NULL, name TEXT NOT NULL, wins INTEGER NOT NULL,
        duels INTEGER NOT NULL, earliest_ms REAL, latest_ms REAL, PRIMARY KEY (period, who))""",
    "CREATE INDEX hall_leaders ON hall_scores (period, wins DESC, duels, coalesce(latest_ms, 1e9), who)",
    "CREATE INDEX hall_fastest ON hall_scores (period, latest_ms, who)",
    # Every timed draw is kept, since an undo can take away somebody's best. The key's columns come first,
    # or SQLite 3.40's integrity check finds a fault that is not there.
    """CREATE TABLE hall_draws (
        period TEXT NOT NULL, who TEXT NOT NULL, latest_ms REAL NOT NULL, duel TEXT NOT NULL,
        earliest_ms REAL NOT NULL, PRIMARY KEY (period, who, latest_ms, duel)) WITHOUT ROWID""",
)


@dataclass(frozen=True, slots=True)
class Score:
    who: str
    name: str
    wins: int
    duels: int
    earliest_ms: float | None  # The bounds of his fastest draw.
    latest_ms: float | None


def day_of(event: str, day: str) -> str:
    return f"{event} {day}"


def count(db: Connection, duel: str, result: DuelResult, times: int) -> None:
    """Adds a result to the totals or, with `times` -1, takes it out again."""
    for period in (result.event, day_of(result.event, result.day)):
        for mark in result.marks:
            his = (period, mark.who)
            db.execute(
                "INSERT INTO hall_scores VALUES (?, ?, ?, ?, ?, NULL, NULL) ON CONFLICT DO UPDATE "
                "SET wins = wins + excluded.wins, duels = duels + excluded.duels",
                (*his, mark.name, times * mark.won, times),
            )
            if mark.draw_ms and times > 0:
                draw = (*his, mark.draw_ms[1], duel, mark.draw_ms[0])
                db.execute("INSERT OR IGNORE INTO hall_draws VALUES (?, ?, ?, ?, ?)", draw)
            elif mark.draw_ms:
                db.execute("DELETE FROM hall_draws WHERE period = ? AND who = ? AND duel = ?", (*his, duel))
            db.execute(
                "UPDATE hall_scores SET (earliest_ms, latest_ms) = (SELECT earliest_ms, latest_ms "
                "FROM hall_draws WHERE period = ? AND who = ? ORDER BY latest_ms LIMIT 1) "
                "WHERE period = ? AND who = ?",
                his * 2,
            )
            db.execute("DELETE FROM hall_scores WHERE period = ? AND who = ? AND duels = 0", his)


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
