"""Short showdowns for tests. Gary and Ed are the article's, with six-guns that fail only on 100."""

import copy

from rules.files.guns import gun_table
from rules.files.scenario import play_round

GUNS = gun_table()
SIX_GUN = {"action": "single", "size": "pistol", "damage": "1d10+2", "range_yards": 15}
DOUBLE = {**SIX_GUN, "action": "double", "damage": "1d8"}
AUTOMATIC = {**DOUBLE, "action": "automatic"}


def man(name, dex, skill, **more):
    return {"name": name, "dex": dex, "siz": 13, "hp": 12, "skill": skill, "gun": SIX_GUN, **more}


def gary(**more):
    """Quick Draw 20."""
    return man("Gary", 14, 65) | more


def ed(**more):
    """Quick Draw 17."""
    return man("Ed", 12, 50) | more


def louis(**more):
    """Quick Draw 14."""
    return man("Louis", 10, 40) | more


def post(name="Ed", **more):
    """Someone to shoot at, who takes a great deal of killing and never shoots back."""
    return man(name, 10, 0, doing="nothing", siz=400, hp=400) | more


class Round:
    """Plays fighters with typed dice. Unless told otherwise, each outdraws."""

    def __init__(self, *fighters, yards=15, **top):
        entries = [{"draw": "outdraw", **fighter} for fighter in fighters]
        document = copy.deepcopy({"distance_yards": yards, "fighter": entries, **top})
        self.progress = play_round(document, GUNS, "test")
        self.data = self.progress.outcome.data
        self.winners = self.progress.outcome.winners

    def shots(self, *keys):
        """The chosen keys of each shot, in the order fired."""
        rows = [tuple(shot[key] for key in keys) for shot in self.data["shots"]]
        return rows if len(keys) > 1 else [row[0] for row in rows]

    def __getitem__(self, name):
        return self.data["fighters"][name] | self.data["carry"][name]


def one_shot(roll=77, *, yards=15, top=None, **changes):
    """The first shot that Gary fires at a man who stands and takes it."""
    fighter = gary(**{"attack": [roll], "damage": [4, 4], **changes})
    return Round(fighter, post(), yards=yards, **(top or {})).data["shots"][0]


def race(*slammed, first=None, false_starts=()):
    return {"first": first, "slammed": list(slammed), "false_starts": list(false_starts)}


def rolled(number):
    """A percentile roll as its two dice."""
    return [number % 100 // 10 * 10, number % 10]
