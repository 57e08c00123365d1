"""Real hubs and a referee on Mosquitto, with a proxy between them. The benchmarks run the same at length."""

import asyncio
import copy

import pytest

from rules.store.entries import Given, Told
from support.broker import Mosquitto
from support.faults import KINDS, fault_run
from support.inquest import complaints
from support.socket_draws import close_draw, crowded_table


def test_through_jitter_and_stalls_20_ms_is_called_and_1_ms_is_never_called_wrongly(mosquitto, tmp_path):
    async def call_20_ms(table):
        """A busy machine can widen the clocks' bounds. Only that excuses a dead heat, which is run again."""
        while True:
            first, verdict = await close_draw(table, 0.02)
            assert first in verdict.leaders
            if verdict.first:
                return
            assert sum(it.latest_ms - it.earliest_ms for it in verdict.slams) + verdict.tolerance_ms >= 20

    async def run():
        async with crowded_table(mosquitto.broker, tmp_path, seed=1) as table:
            await call_20_ms(table)
            first, verdict = await close_draw(table, 0.001)
            assert first in verdict.leaders
            await call_20_ms(table)

    asyncio.run(run())


@pytest.fixture(scope="module")
def survived(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    with Mosquitto(program("mosquitto"), folder) as mosquitto:
        return asyncio.run(fault_run(mosquitto, folder, len(KINDS), seed=1, longest=0.6))


def test_play_resumes_after_each_kind_of_fault_with_nothing_lost_and_nothing_wrong(survived):
    evidence, recoveries = survived
    assert sorted(recovery.kind for recovery in recoveries) == sorted(KINDS)
    assert complaints(evidence) == []


def finished(evidence):
    duel = next(said.duel for said in evidence.heard if said.kind == "over")
    return duel, evidence.entries[duel]


def lose_a_result(evidence):
    duel, entries = finished(evidence)
    evidence.entries[duel] = [
        it for it in entries if not (isinstance(it, Told) and it.announcement.kind == "over")
    ]


def change_a_result(evidence):
    evidence.outcomes[finished(evidence)[0]]["winners"] = ["Nobody"]


def count_a_throw_twice(evidence):
    _, entries = finished(evidence)
    entries.append([it for it in entries if isinstance(it, Given)][-1])


def name_the_other_fighter(evidence):
    for call in evidence.told("first", "dead_heat"):
        verdict = call.data["verdict"]
        verdict["leaders"] = list({"Gary", "Ed"} - {*verdict["leaders"]})


def throw_other_dice(evidence):
    for happening in evidence.truth["west"] + evidence.truth["east"]:
        happening.get("values", []).append(1)


def time_out_on_waking(evidence):
    evidence.after_stops[0].data["source"] = "timeout"


@pytest.mark.parametrize(
    ("tamper", "complaint"),
    [
        (lose_a_result, "lost"),
        (change_a_result, "changed"),
        (count_a_throw_twice, "counted twice"),
        (name_the_other_fighter, "wrong call"),
        (throw_other_dice, "wrong dice"),
        (time_out_on_waking, "blamed for a stall"),
    ],
)
def test_the_inquest_can_fail(survived, tamper, complaint):
    evidence = copy.deepcopy(survived[0])
    tamper(evidence)
    assert any(found.startswith(complaint) for found in complaints(evidence))
