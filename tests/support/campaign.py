"""A Keeper who runs a campaign through the console's routes, with typed dice."""

from contextlib import contextmanager

from rules.referee.commands import Answer
from rules.store.record import subject
from support.console import client
from support.served import Venue

HIT, MISS = [30, 2], [90, 0]


def sheet(name, **changes):
    numbers = {"dex": 14, "siz": 18, "hp": 12, "luck": 50, "handgun": 65, "rifle": 30}
    return {"name": name, "gun": ".44 Army"} | numbers | changes


def shoot_out(venue, hits, referee=None):
    """Plays a round. `hits` gives each hitter's d10 of damage; everyone else misses."""
    referee = referee or venue.referee
    while (asks := referee.state.duel.asks) and not asks[0].choice:
        ask = subject(asks[0])
        if asks[0].race:
            value = {"first": None, "slammed": ask.entrants, "false_starts": []}
        else:
            value = [hits[ask.who]] if "damage" in ask.key else HIT if ask.who in hits else MISS
        venue.run(referee.command(Answer(ask=asks[0].id, value=value)))


class Keeper:
    def __init__(self, venue, device):
        self.venue, self.device = venue, device

    def post(self, path, table="saloon", **body):
        reply = self.device.post(f"../{table}/keeper/{path}", json=body)
        assert reply.is_success, reply.text
        return reply.json()

    def refusal(self, path, **body):
        reply = self.device.post(f"keeper/{path}", json=body)
        assert reply.status_code == 400
        return reply.json()["error"]

    def get(self, path, **params):
        return self.device.get(f"keeper/{path}", params=params).raise_for_status().json()

    def __getitem__(self, name):
        kit = self.get("kit")
        return next(it for it in kit["roster"] + kit["ready_made"] if it["name"] == name)

    def hp(self, *names):
        return [self[name]["hp"] for name in names]

    def pick(self, name, **choices):
        return {"character": self[name]["id"]} | choices

    def line_up(self, *picks, **ground):
        picks = [self.pick(it) if isinstance(it, str) else it for it in picks]
        return self.post("line-up", picks=picks, ground=ground)

    def start(self, setup, table="saloon", **terms):
        players = [{"name": it["name"], "dice": "typed"} for it in setup["fighters"]]
        self.post("command", table, do="start", game="draw", setup=setup, players=players, **terms)

    def fight(self, *picks, hits, **ground):
        self.start(self.line_up(*picks, **{"after_round": "stop"} | ground)["setup"])
        shoot_out(self.venue, hits)

    def adjust(self, name, **parts):
        self.post("roster/adjust", characters=[self[name]["id"]], **parts)

    def edit(self, name, /, skills=None, **fields):
        seen = self[name]
        self.post(
            "roster/edit", character=seen["id"], revision=seen["revision"], fields=fields, skills=skills or {}
        )


@contextmanager
def keeping(folder, tables=("saloon",)):
    with Venue(folder, seats=0, tables=tables) as venue, client(venue, venue.keeper_url) as device:
        yield Keeper(venue, device)
