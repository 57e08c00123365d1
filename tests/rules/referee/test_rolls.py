"""Single rolls beside the duel."""

import asyncio
import base64
import json
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from rules.campaign.rolls import ROLL_MEMORY
from rules.errors import RulesError
from rules.referee.commands import Abandon, Answer, Correct, ShowDice, Start, Undo
from rules.referee.rolls import FINISHED_SHOWN, MOST_OPEN
from rules.referee.service import Referee
from rules.store.audit import discrepancy
from rules.store.entries import Entry
from rules.store.journal import HIDDEN_PICTURE
from rules.store.record import DuelRecord
from rules.store.store import Store
from rules.wire.public import Player
from rules.wire.seats import ReadDie, ShownDice
from support.table import Saloon, showdown

PICTURE = base64.b64encode(b"\xff\xd8\xff dice").decode()


def asking(name="Gary", seat=None, dice="camera", game="roll", keeper=True, **setup):
    player = Player(name=name, seat=seat and seat.id, dice=dice)
    return Start(game=game, setup={"name": name, "skill": 50, **setup}, players=[player], keeper=keeper)


def totals(rolls):
    return [roll.outcome and roll.outcome.data["total"] for roll in rolls]


def throw(saloon, seat, *values, **more):
    seat.slam()
    seat.lift(*values, **more)
    saloon.wait(0.05)


@pytest.fixture
def saloon():
    return Saloon({"west": ["red"], "east": ["blue"], "bar": ["green"]})


def test_several_seats_roll_at_once_and_there_is_no_duel(saloon):
    red, blue, _ = saloon.seats
    saloon.command(asking("Gary", red))
    saloon.command(asking("Ed", blue))
    throw(saloon, blue, 70, 5, picture=PICTURE)
    assert totals(saloon.rolls) == [None, 75]
    throw(saloon, red, 0, 1)
    assert [roll.outcome.data["level"] for roll in saloon.rolls] == ["critical", "failure"]
    assert saloon.rolls[1].answers[0].picture in saloon.pictures
    assert (saloon.duel, saloon.said, red.ask, blue.ask) == (None, [], None, None)


def test_a_seat_takes_its_rolls_in_order(saloon):
    red = saloon.seats[0]
    for _ in range(2):
        saloon.command(asking(seat=red))
    assert [roll.queued for roll in saloon.rolls] == [False, True]
    throw(saloon, red, 10, 1)
    throw(saloon, red, 20, 2)
    assert totals(saloon.rolls) == [11, 22]


def test_a_roll_waits_for_a_seat_that_the_duel_is_using(saloon):
    red, blue, green = saloon.start()
    saloon.wait()
    before, order, said = saloon.state, red.order, len(saloon.said)
    saloon.command(asking("Gary", red))
    saloon.command(asking("Ann", green))
    throw(saloon, green, 30, 3)
    assert (saloon.state, red.order, len(saloon.said)) == (before, order, said)
    assert totals(saloon.rolls) == [None, 33]
    assert saloon.rolls[0].queued

    saloon.outdraw(red, blue)
    for seat in (red, blue):
        seat.lift(90, 0)
    saloon.wait()
    assert saloon.duel.outcome
    assert totals(saloon.rolls) == [None, 33]  # The duel's dice were not taken for the roll.
    throw(saloon, red, 40, 4)
    assert totals(saloon.rolls) == [44, 33]


def test_a_duel_takes_its_seat_from_a_roll(saloon):
    red = saloon.seats[0]
    saloon.command(asking(seat=red))
    asked = red.ask
    saloon.start()
    assert red.order.race
    saloon.command(Abandon())
    assert red.ask == asked


def test_a_camera_looks_for_the_duels_dice_first(saloon):
    saloon.start(each={"dice": "typed"})
    for name in ("Gary", "Ann", "Ann"):
        saloon.command(asking(name, dice="typed"))
    unread = saloon.table.unread_throws
    assert [(it.player.name, it.throw.key == "throw") for it in unread] == [
        ("Gary", False),
        ("Ed", False),
        ("Ann", True),
    ]
    shown = ShownDice(dice=[ReadDie(value=20), ReadDie(value=1)])
    saloon.command(ShowDice(ask=unread[-1].ask, shown=shown))
    assert totals(saloon.rolls) == [None, 21, None]


def test_a_doubt_is_confirmed_and_then_corrected_and_undone(saloon):
    red = saloon.seats[0]
    roll = saloon.command(asking(seat=red))
    throw(saloon, red, 60, 6, doubted=[1], picture=PICTURE)
    (doubt,) = saloon.rolls[0].asks
    assert doubt.by == "confirming"
    saloon.command(Answer(ask=doubt.id, value=[60, 9], duel=""))  # A page names the duel, as it always does.
    saloon.command(Correct(duel=roll, key="throw", value=[10, 9]))
    assert totals(saloon.rolls) == [19]
    assert saloon.rolls[0].answers[0].picture
    saloon.command(Undo(duel=roll))
    throw(saloon, red, 30, 0)
    assert totals(saloon.rolls) == [30]


def test_a_spoilt_cup_is_asked_for_again_with_the_reason(saloon):
    red = saloon.seats[0]
    saloon.command(asking(seat=red))
    red.set(dice="spoilt", spoilt_by="a die is cocked")
    saloon.wait(0.05)
    assert saloon.rolls[0].remark == "Gary, throw that cup again: a die is cocked."
    throw(saloon, red, 20, 0)
    assert (totals(saloon.rolls), saloon.rolls[0].remark) == ([20], None)


def test_the_first_stored_rolls_still_open():
    stored = json.loads((Path(__file__).parent / "rolls-1.json").read_text(encoding="utf-8"))
    assert ROLL_MEMORY.format.parse(stored["memory"], 1, "The sample").habits["Gary"].owned == {"d6": 4}
    for roll in stored["rolls"]:
        entries = TypeAdapter(list[Entry]).validate_python(roll)
        record = DuelRecord("sample", entries)
        assert record.progress.outcome
        assert discrepancy(record, entries) is None


def test_a_failure_stands_at_once_and_can_be_pushed_later(saloon):
    red = saloon.seats[0]
    roll = saloon.command(asking(seat=red))
    throw(saloon, red, 70, 5)
    assert saloon.rolls[0].phase == "over"
    saloon.command(Correct(duel=roll, key="afterwards", value={"choice": "push"}))
    throw(saloon, red, 20, 0)
    assert saloon.rolls[0].outcome.text == "Gary pushes, and rolls 20 against skill 50: a hard success."
    told = [entry.announcement.text for _, _, entry in saloon.journal if entry.kind == "told"]
    assert not any("Correction" in text for text in told)


def test_with_no_keeper_a_roll_is_not_waited_for_without_end(saloon):
    saloon.command(asking(dice="typed", keeper=False))
    saloon.wait(61)
    assert saloon.rolls[0].answers[0].source == "timeout"


def test_a_hidden_roll_changes_nothing_that_is_published(saloon):
    red = saloon.seats[0]
    idle = {"ready": False, "waiting_for": None, "cup_down": False, "dice": "none"}
    red.set(**idle)
    saloon.wait(0.05)
    del saloon.published[:]
    roll = saloon.command(asking(seat=red, game="hidden-roll"))
    for condition in (
        {"waiting_for": "rattle the cup"},
        {"ready": True, "cup_down": True, "dice": "settled"},
    ):
        red.set(**condition)
        saloon.wait(0.05)
    red.afresh = idle
    throw(saloon, red, 70, 5, picture=PICTURE)
    saloon.command(Correct(duel=roll, key="throw", value=[10, 5]))
    assert totals(saloon.hidden_rolls) == [15]
    assert saloon.published == []
    assert all(jpeg.endswith(HIDDEN_PICTURE) for jpeg in saloon.pictures.values())


def test_rolls_are_limited_and_hidden_ones_are_counted_apart(saloon):
    for _ in range(MOST_OPEN):
        last = saloon.command(asking(dice="typed"))
    with pytest.raises(RulesError, match="waiting already"):
        saloon.command(asking(dice="typed"))
    saloon.command(asking(dice="typed", game="hidden-roll"))
    saloon.command(Abandon(duel=last))
    saloon.command(asking(dice="typed"))
    assert (len(saloon.rolls), len(saloon.hidden_rolls)) == (MOST_OPEN, 1)


def test_a_roll_goes_on_after_a_restart(saloon):
    red = saloon.seats[0]
    saloon.command(asking(seat=red))
    asked = red.ask
    saloon.restart()
    assert red.ask == asked
    throw(saloon, red, 20, 0)
    assert totals(saloon.rolls) == [20]


def test_a_restart_keeps_the_duel_and_an_old_roll_can_be_corrected(tmp_path):
    async def play():
        with Store(tmp_path / "journal.db") as store:
            async with Referee("saloon", None, store) as referee:
                duel = await referee.command(Start(game="draw", setup=showdown()))
                first, *_ = [await referee.command(asking(dice="rolled")) for _ in range(FINISHED_SHOWN + 1)]
                waiting = await referee.command(asking(dice="typed", game="hidden-roll"))
            async with Referee("saloon", None, store) as referee:
                assert referee.state.duel.id == duel
                assert referee.roll(waiting).asks
                assert referee.roll(first) is None
                await referee.command(Correct(duel=first, key="throw", value=[0, 1]))
                assert referee.roll(first).outcome.data["level"] == "critical"
            assert [it.id for it in await store.journal.duels()] == [duel]
            assert (await store.journal.duel(first)).outcome["data"]["total"] == 1

    asyncio.run(play())
