"""Two `slamcup table` processes, each with a data folder of its own, on one real Mosquitto."""

import os
from contextlib import contextmanager
from types import SimpleNamespace

import httpx

from support.feeds import bodies, latest, watching
from support.hall import person
from support.programs import read_until, running
from support.waiting import wait_until


@contextmanager
def machine(folder, mosquitto, table):
    options = ("--table", table, "--broker", mosquitto.url, "--host", "127.0.0.1", "--port", 0)
    with (
        running("table", *options, env=os.environ | {"SLAMCUP_DATA": str(folder / table)}) as process,
        httpx.Client(follow_redirects=True, trust_env=False, verify=False, timeout=30) as organiser,
    ):
        yield SimpleNamespace(process=process, organiser=organiser)


def open_page(at):
    link = read_until(at.process, "Hall:").split()[1]
    at.organiser.get(link).raise_for_status()
    at.organiser.base_url = link.partition("/hall/")[0]
    return at.organiser


def overview(organiser):
    return latest(organiser, "organiser", "/hall/organiser/feed")


def tables(organiser):
    return {
        it["table"]: (it["doing"], [each["name"] for each in it["playing"]])
        for it in overview(organiser)["tables"]
    }


def rule_a_duel(keeper, table):
    """The Keeper answers for both phones: Ann alone draws and never misses."""
    with state_of(keeper, table) as duels:
        for duel in duels:
            if duel and duel["outcome"]:
                return
            for ask in duel["asks"][:1] if duel else ():
                race = {"first": "Ann", "slammed": ["Ann"], "false_starts": []}
                value = race if ask["race"] else [0, 1] if ask["throw"]["who"] == "Ann" else [90, 0]
                keeper.post(
                    f"/t/{table}/keeper/command", json={"do": "answer", "ask": ask["id"], "value": value}
                )


@contextmanager
def state_of(device, table):
    with watching(device, f"/t/{table}/feed") as batches:
        yield (state["duel"] for state in bodies(batches, "state"))


def test_one_page_runs_another_machines_table_and_misses_no_result(tmp_path, mosquitto):
    with machine(tmp_path, mosquitto, "corral") as annex:
        with machine(tmp_path, mosquitto, "saloon") as organiser_page:
            organiser, keeper = open_page(organiser_page), open_page(annex)
            wait_until(lambda: tables(organiser).get("corral") == ("free", []))
            organiser.post(
                "/hall/organiser/mode", json={"tables": ["corral"], "mode": "walk-up"}
            ).raise_for_status()
            organiser.post("/hall/organiser/bracket", json={"entrants": ["Ann", "Bob"]}).raise_for_status()
            wait_until(lambda: tables(keeper)["corral"] == ("calling", []))
            codes = overview(organiser)["check_in_codes"]
            for name in ("Ann", "Bob"):
                with httpx.Client(base_url=keeper.base_url, trust_env=False, verify=False) as phone:
                    phone.get("/t/corral/queue").raise_for_status()
                    joining = {"name": name, "code": codes[person(name).who]}
                    phone.post("/t/corral/queue/place", json=joining).raise_for_status()
            wait_until(lambda: tables(organiser)["corral"] == ("duel", ["Ann", "Bob"]))

        rule_a_duel(keeper, "corral")  # With the organiser's process killed, and then the broker.
        wait_until(lambda: overview(keeper)["leaders"])
        mosquitto.kill()
        mosquitto.start()

        with machine(tmp_path, mosquitto, "saloon") as organiser_page:
            organiser = open_page(organiser_page)
            wait_until(lambda: overview(organiser)["leaders"])
            shown = overview(organiser)
            assert [(it["name"], it["wins"], it["duels"]) for it in shown["leaders"]] == [
                ("Ann", 1, 1),
                ("Bob", 0, 1),
            ]
            assert shown["rounds"][0][0]["winner"] == person("Ann").who
            renaming = {"who": person("Ann").who, "shown": "Ann", "do": "change", "name": "Annie"}
            organiser.post("/hall/organiser/name", json=renaming).raise_for_status()
            wait_until(lambda: overview(keeper)["leaders"][0]["name"] == "Annie")
            assert len(overview(organiser)["leaders"]) == 2
