"""An undo takes back exactly what the state said that it would."""

import json
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from rules.errors import RulesError
from rules.referee.commands import Answer, Correct, Undo
from rules.store.audit import discrepancy
from rules.store.entries import Entry, Given, Undone
from rules.store.record import DuelRecord
from support.table import Saloon

SAMPLE = Path(__file__).with_name("taken-back.json")


def thrown(*throws):
    """Types each fighter's dice in the order given. Returns the table, and each one's key."""
    saloon = Saloon()
    saloon.outdraw(*saloon.start())
    asks = {it.throw.who: it for it in saloon.duel.asks}
    for who, value in throws:
        saloon.command(Answer(ask=asks[who].id, value=value))
    return saloon, asks["Gary"].throw.key, asks["Ed"].throw.key


def dice(saloon):
    return {it.throw.who: it.value for it in saloon.duel.answers if it.throw}


def test_an_undo_leaves_a_correction_of_another_answer():
    saloon, gary, ed = thrown(("Gary", [90, 1]), ("Ed", [90, 2]))
    saloon.command(Correct(key=gary, value=[80, 1]))
    assert saloon.duel.undo == (ed,)
    saloon.command(Undo())
    saloon.restart()
    assert dice(saloon) == {"Gary": [80, 1]}


def test_a_corrected_answer_that_is_undone_is_asked_afresh():
    saloon, gary, _ = thrown(("Gary", [90, 1]), ("Ed", [90, 2]))
    saloon.command(Correct(key=gary, value=[80, 1]))
    saloon.command(Undo(key=gary))
    assert (dice(saloon), [it.throw.key for it in saloon.duel.asks]) == ({"Ed": [90, 2]}, [gary])


@pytest.mark.parametrize("named", [False, True])
def test_of_two_asks_that_were_open_together_only_one_is_taken_back(named):
    saloon, gary, ed = thrown(("Ed", [90, 2]), ("Gary", [90, 1]))
    assert saloon.duel.undo == (gary,)
    saloon.command(Undo(key=ed if named else None))
    assert dice(saloon) == ({"Gary": [90, 1]} if named else {"Ed": [90, 2]})


def test_an_undo_is_refused_if_it_would_take_back_more_than_its_dialog_listed():
    saloon, _, ed = thrown(("Gary", [40, 7]), ("Ed", [90, 2]))
    listed = saloon.duel.undo
    saloon.command(Answer(ask=saloon.duel.asks[0].id, value=[3]))
    with pytest.raises(RulesError, match="Look again"):
        saloon.command(Undo(key=ed, takes_back=listed))
    assert len(saloon.duel.answers) == 4


def test_damage_that_a_correction_set_aside_does_not_come_back_after_an_undo():
    saloon, gary, _ = thrown(("Gary", [40, 7]), ("Ed", [90, 2]))
    saloon.command(Answer(ask=saloon.duel.asks[0].id, value=[3]))
    saloon.command(Correct(key=gary, value=[90, 7]))
    saloon.command(Undo(key=gary))
    saloon.command(Answer(ask=saloon.duel.asks[0].id, value=[40, 7]))
    assert saloon.duel.asks[0].throw.label.startswith("damage")


def test_the_first_releases_undo_still_takes_back_only_the_correction():
    saloon, gary, _ = thrown(("Gary", [90, 1]), ("Ed", [90, 2]))
    entries = [entry for *_, entry in saloon.journal]
    correction = Given(answer=saloon.duel.answers[1].model_copy(update={"value": [80, 1]}))
    record = DuelRecord("old", [*entries, correction, Undone(key=gary)])
    assert [it.value for it in record.standing[1:]] == [[90, 1], [90, 2]]


def test_a_stored_undo_replays_as_it_was_announced():
    entries = TypeAdapter(list[Entry]).validate_python(json.loads(SAMPLE.read_text("utf-8")))
    record = DuelRecord("sample", entries)
    assert discrepancy(record, entries) is None
    assert [it.value for it in record.standing[1:]] == [[80, 1]]
