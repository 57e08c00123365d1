from rules.referee.commands import Correct, Undo
from support.table import Saloon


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
