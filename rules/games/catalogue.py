"""The games: every module or package here that names its class as `GAME`, and those from outside."""

import importlib
import pkgutil
from collections.abc import Mapping
from functools import cache
from typing import Any

import rules.games
from rules.errors import RulesError
from rules.games.game import Game
from rules.validation import validate

OUTSIDE: dict[str, type[Game[Any]]] = {}  # Filled by `rules.homebrew.loader`.


@cache
def built_in() -> dict[str, type[Game[Any]]]:
    found = pkgutil.walk_packages(rules.games.__path__, "rules.games.")
    modules = (importlib.import_module(module.name) for module in found)
    return {module.GAME.name: module.GAME for module in modules if hasattr(module, "GAME")}


def games() -> dict[str, type[Game[Any]]]:
    return built_in() | OUTSIDE


def menu() -> dict[str, type[Game[Any]]]:
    return {name: game for name, game in games().items() if game.offered}


def find(name: str, *, on_menu: bool = False) -> type[Game[Any]]:
    if name not in (menu() if on_menu else games()):
        raise RulesError(f"There is no game called {name!r}. Choose from: {', '.join(menu())}.")
    return games()[name]


def lineage(name: str) -> list[str]:
    """That name, and then the names of the games that it is built on, the nearest first."""
    bases = games()[name].__mro__[1:] if name in games() else ()
    return [name, *(base.name for base in bases if issubclass(base, Game) and "name" in vars(base))]


def start(name: str, setup: Mapping[str, Any]) -> Game[Any]:
    game = find(name)
    return game(validate(game.setup_model, setup, "The set-up"))
