"""A showdown in the cold. Draw! does the work, as it does for any set-up with a temperature."""

from collections.abc import Mapping
from typing import Any

from rules.games.draw.game import Draw


class Cold(Draw):
    name = "cold"
    title = "Draw! in the cold"
    in_console = False

    @classmethod
    def example(cls) -> Mapping[str, Any]:
        gary, ed = super().example()["fighters"]
        fighters = [{**gary, "bundled": True}, {**ed, "warmed": True, "damp": True}]
        return {"distance_yards": 10, "temperature_c": -25, "after_round": "auto", "fighters": fighters}


GAME = Cold
