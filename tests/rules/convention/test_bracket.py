import pytest

from rules.convention.bracket import rounds_of
from rules.wire.hall import MOST_ENTRANTS, Bracket
from support.hall import person


def seeds(count):
    return Bracket(id="cup", steward="saloon", entrants=tuple(person(str(n)) for n in range(1, count + 1)))


def play_out(bracket):
    """The higher seed wins every match."""
    calls = {}
    while due := [match for matches in rounds_of(bracket, calls, {}) for match in matches if match.due]:
        for match in due:
            calls[match.key] = match.call("saloon", min(match.people, key=lambda it: int(it.name)).who)
    return calls


@pytest.mark.parametrize("count", [*range(2, 18), 100, MOST_ENTRANTS])
def test_any_number_of_entrants_leaves_the_top_two_seeds_for_the_final(count):
    calls = play_out(seeds(count))
    first, *_ = rounds = rounds_of(seeds(count), calls, {})
    (final,) = rounds[-1]
    assert len(calls) == count - 1
    assert ([it.name for it in final.people], final.winner.name) == (["1", "2"], "1")
    byes = sorted(int(match.winner.name) for match in first if match.bye)
    assert byes == list(range(1, 2 ** len(rounds) - count + 1))


def test_a_ruling_reopens_only_the_matches_that_it_changes():
    calls = play_out(seeds(8))
    opener = rounds_of(seeds(8), calls, {})[0][0]
    _, (changed, untouched), (final,) = rounds_of(
        seeds(8), calls, {opener.key: opener.ruling(person("8").who)}
    )
    assert ([it.name for it in changed.people], changed.due, changed.table) == (["8", "4"], True, None)
    assert (untouched.winner.name, final.winner) == ("2", None)


def test_a_new_bracket_of_the_same_people_starts_empty():
    again = seeds(2).model_copy(update={"id": "again"})
    assert rounds_of(again, play_out(seeds(2)), {})[0][0].due
