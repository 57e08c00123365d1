"""Past duels as a summary or as text for a campaign log, and results as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import datetime

from rules.games import catalogue
from rules.games.kit import listed
from rules.games.rolls.names import HIDDEN_ROLL, ROLL_GAMES
from rules.store.audit import announced, standing_answers
from rules.store.entries import Entry
from rules.store.journal import PastDuel
from rules.store.record import DuelRecord
from rules.wire.public import Answered

COLUMNS = ("started", "table", "game", "fighters", "winners", "result", "duel")
UNFINISHED = "Not finished."
EVENTS_IN_SUMMARY = 4

# A spreadsheet runs a cell that starts like a formula, and rewrites one that looks like a number or a date.
# Where its locale splits lines at semicolons, a cell can also start after one.
_NOT_TEXT = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[\s\"]*[=+\-@])|^(?=[\d\s.,:/%eE]*\d[\d\s.,:/%eE-]*$)")


def title(duel: PastDuel) -> str:
    game = catalogue.games().get(duel.game)
    return game.title if game else duel.game


def result(duel: PastDuel) -> str:
    return str(duel.outcome["text"]) if duel.outcome else UNFINISHED


def campaign_log(duel: PastDuel, entries: Sequence[Entry]) -> str:
    """The fight as it was announced and then corrected, with the working under each line."""
    lines = [f"{title(duel)} at the {duel.table} table, {_when(duel)}"]
    lines += [listed(duel.fighters), ""]
    events = announced(entries)
    for event in events:
        lines += [event.text, *(f"    {reason}" for reason in event.why)]
    if not events or events[-1].text != result(duel):
        lines.append(result(duel))
    if draws := _draws(duel, entries):
        lines += ["", "Who drew first", *draws]
    return "\n".join(lines) + "\n"


def summary(duel: PastDuel, entries: Sequence[Entry]) -> str:
    return "\n".join([result(duel), *highlights(duel, entries)])


def highlights(duel: PastDuel, entries: Sequence[Entry]) -> list[str]:
    """A few lines to go under the result: a roll's working, or a duel's first draw and how it ended."""
    events = announced(entries)
    if duel.game in ROLL_GAMES:
        return [f"{reason.rstrip('.')}." for event in events[-1:] for reason in event.why]
    names = listed(duel.fighters)
    heading = f"{title(duel)} at the {duel.table} table{f': {names}' if names else ''}."
    told = [event for event in events if event.text != result(duel)]
    ending = [event.text for event in [it for it in told if it.kind in ("shot", "wound")] or told]
    return [heading, *_draws(duel, entries)[:1], *ending[-EVENTS_IN_SUMMARY:]]


def results_csv(duels: Iterable[PastDuel], *, header: bool = True) -> str:
    """Hidden rolls are left out, since this file gets passed round."""
    text = io.StringIO()
    sheet = csv.writer(text)
    if header:
        sheet.writerow(COLUMNS)
    for duel in (it for it in duels if it.game != HIDDEN_ROLL):
        fighters = " | ".join(duel.fighters)
        winners = " | ".join(duel.outcome["winners"]) if duel.outcome else ""
        cells = (duel.table, title(duel), fighters, winners, result(duel), duel.id)
        sheet.writerow([_when(duel), *(_NOT_TEXT.sub("'", cell) for cell in cells)])
    return text.getvalue()


def _when(duel: PastDuel) -> str:
    return f"{datetime.fromtimestamp(duel.started):%Y-%m-%d %H:%M:%S}"


def _draws(duel: PastDuel, entries: Sequence[Entry]) -> list[str]:
    return [_draw(answer) for answer in standing_answers(DuelRecord(duel.id, entries)) if answer.race]


def _draw(answer: Answered) -> str:
    assert answer.race is not None
    first, verdict = answer.value["first"], answer.verdict
    words = f"{first} drew first" if first else "nobody drew first"
    timed = [slam for slam in verdict.slams if slam.who not in verdict.false_starts] if verdict else []
    if verdict is None:
        words += ", as the Keeper ruled"
    elif played := [slam.who for slam in timed[:2] if slam.seat is None]:
        words += f"; the referee drew for {listed(played)}"
    elif verdict.gap_ms is not None:
        words += f"; the slams were {verdict.gap_ms:.1f} ± {verdict.uncertainty_ms:.1f} ms apart"
    return f"{answer.race.label[:1].upper()}{answer.race.label[1:]}: {words}."
