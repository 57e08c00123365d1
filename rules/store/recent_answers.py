"""Finds the games that have been answered lately, and reads only what a replay needs of them."""

from rules.store.database import Transaction
from rules.store.journal import ENTRY_COLUMNS, NumberedEntry, parse_entry

# An entry's JSON starts with its kind.
_IS_ANSWER = " OR ".join(f"""entry LIKE '{{"kind":"{kind}"%'""" for kind in ("given", "undone", "taken_back"))


def duels_answered(after: int, upto: int, text: str, transaction: Transaction) -> list[str]:
    """Those with an answer or an undo between these entries' numbers, and that text in any entry."""
    rows = transaction.sql.execute(
        "SELECT duel FROM (SELECT DISTINCT duel FROM entries NOT INDEXED "
        f"WHERE number > ? AND number <= ? AND ({_IS_ANSWER})) AS answered "
        "WHERE EXISTS (SELECT 1 FROM entries WHERE duel = answered.duel AND instr(entry, ?))",
        (after, upto, text),
    )
    return [duel for (duel,) in rows]


def answers_of(duel: str, transaction: Transaction) -> list[NumberedEntry]:
    """Its start, and then its answers and undos."""
    rows = transaction.sql.execute(
        f"SELECT entries.number, table_name, game, {ENTRY_COLUMNS} FROM entries JOIN duels ON id = duel "
        f"WHERE duel = ? AND (place = 0 OR {_IS_ANSWER}) ORDER BY place",
        (duel,),
    ).fetchall()
    with transaction.reading(f"duel {duel}"):
        return [NumberedEntry(*row[:6], parse_entry(row[3:])) for row in rows]  # type: ignore[call-arg]
