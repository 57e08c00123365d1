"""Loads this machine's games from outside, for a command that may need them."""

import sys

from hub.folders import data_folder
from rules.homebrew.loader import OutsideGame, load_games

FOLDER = "games"


def outside_games() -> list[OutsideGame]:
    return load_games(data_folder() / FOLDER)


def load_outside_games() -> None:
    for found in outside_games():
        if found.fault:
            print(f"slamcup: The game in {found.source} is skipped. {found.fault}", file=sys.stderr)
