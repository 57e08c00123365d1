from rules.outputs.export import campaign_log
from rules.store.journal import PastDuel
from support.table import Saloon


def test_a_draw_that_the_referee_played_has_no_timing():
    saloon = Saloon()
    while not (saloon.state and saloon.duel and saloon.duel.verdict and saloon.duel.verdict.gap_ms):
        saloon.start(players=[])
        saloon.wait(7)
    duel = saloon.duel
    entries = [entry for its_duel, _, entry in saloon.journal if its_duel == duel.id]
    draw = campaign_log(PastDuel(duel.id, "saloon", "draw", 0, duel.players, None), entries).splitlines()[-1]
    assert "drew first; the referee drew for" in draw
    assert " ms" not in draw
