from rules.referee.commands import Answer, Correct, Undo
from rules.wire.public import Player
from support.table import Saloon, fighter, showdown


def test_each_event_names_the_announcement_that_told_it_through_revisions_and_restarts():
    saloon = Saloon()
    gary, ed = saloon.start()
    saloon.outdraw(gary, ed)
    gary.lift(90, 1)
    ed.lift(90, 2)
    saloon.wait()
    before = saloon.duel.events
    assert [saloon.said[event.number].text for event in before] == [event.text for event in before]

    saloon.command(Correct(key=saloon.duel.answers[1].key, value=[80, 1]))
    (correction,) = saloon.heard("correction")
    kept, after = correction.data["kept"], saloon.duel.events
    assert after[:kept] == before[:kept]
    assert {event.number for event in after[kept:]} == {correction.number}

    saloon.restart()
    assert saloon.duel.events == after
    saloon.command(Undo())
    assert [event.place for event in saloon.duel.events] == list(range(len(saloon.duel.events)))
    assert [said.number for said in saloon.said] == list(range(saloon.duel.announced))


def test_a_correction_tells_of_whoever_it_changed():
    saloon = Saloon()
    idle = fighter("Louis", doing="nothing")
    setup = showdown(fighter("Gary", targets=["Ed"]), fighter("Ed", targets=["Louis"]), idle, fighter("Bo"))
    saloon.start(setup, [Player(name=it["name"], dice="typed") for it in setup["fighters"]])
    slams = {"first": None, "slammed": ["Gary", "Ed"], "false_starts": []}
    for value in (slams, [20, 5], [20, 5], [10], [10]):
        saloon.command(Answer(ask=saloon.duel.asks[0].id, value=value))
    assert [event.text for event in saloon.duel.events[-2:]] == ["Ed is dead.", "Louis is dead."]
    saloon.command(Correct(key="r1.f1.shot1.damage1", value=[1]))
    saloon.command(Correct(key="r1.f1.shot1.attack", value=[30, 5]))
    texts = [said.text for said in saloon.heard("correction")]
    assert texts == ["Correction. Ed is up, at 9 of 12.", "Correction. Nothing else changes."]
