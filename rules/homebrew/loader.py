"""Imports the games of installed packages and of one folder. A broken one is named, and the rest load."""

import importlib
import json
import pkgutil
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import partial
from importlib.machinery import ModuleSpec
from importlib.metadata import entry_points
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any

import rules
from rules.errors import RulesError
from rules.games import catalogue
from rules.games.game import Game
from rules.games.replay import replay
from rules.validation import validate

ENTRY_POINTS = "slamcup.games"
PACKAGE = "slamcup_games"  # What the folder is imported as, so that its files can import each other.

_NAME = re.compile(r"[\w-]{1,40}")


@dataclass(frozen=True, slots=True)
class OutsideGame:
    """It has either its `game` or its `fault`."""

    source: str
    game: type[Game[Any]] | None = None
    fault: str | None = None


def load_games(folder: Path) -> list[OutsideGame]:
    """Puts them in the catalogue, in place of any that were loaded before."""
    found = []
    catalogue.OUTSIDE.clear()
    for source, load in (*_installed(), *_in_folder(folder)):
        try:
            with redirect_stdout(sys.stderr):  # Standard output may be for JSON alone.
                game = _fit_to_offer(load())
        except (Exception, SystemExit) as fault:  # noqa: BLE001  It is a stranger's code.
            found.append(OutsideGame(source, fault=fault_in_words(fault)))
        else:
            catalogue.OUTSIDE[game.name] = game
            found.append(OutsideGame(source, game))
    return found


def fault_in_words(fault: BaseException) -> str:
    """For the game's author, with the last line that is not Slamcup's or Python's."""
    if isinstance(fault, RulesError):
        return str(fault)
    ours = (str(Path(rules.__file__).parent), str(Path(json.__file__).parents[1]), "<")
    _caught_in, *frames = traceback.extract_tb(fault.__traceback__)
    frames = [frame for frame in frames if not frame.filename.startswith(ours)]
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return f"{type(fault).__name__}: {' '.join(str(fault).split())}{place}"


def _installed() -> Iterator[tuple[str, Callable[[], object]]]:
    for point in sorted(entry_points(group=ENTRY_POINTS), key=lambda it: it.name):
        yield f"the entry point {point.name} ({point.value})", point.load


def _in_folder(folder: Path) -> Iterator[tuple[str, Callable[[], object]]]:
    for name in [name for name in sys.modules if name.partition(".")[0] == PACKAGE]:
        del sys.modules[name]
    sys.modules[PACKAGE] = package = module_from_spec(ModuleSpec(PACKAGE, None, is_package=True))
    package.__path__.append(str(folder))
    importlib.invalidate_caches()
    modules = {
        folder / (it.name if it.ispkg else f"{it.name}.py"): it.name
        for it in pkgutil.iter_modules(package.__path__)
    }
    for path in sorted({*modules, *folder.glob("*.[Pp][Yy]"), *folder.glob("*.py.txt")}):
        if not path.name.startswith(("_", ".")):
            yield str(path), partial(_import, modules.get(path))


def _import(module: str | None) -> ModuleType:
    if module is None:
        raise RulesError("Give it a name that ends in .py, and has no other dot.")
    return importlib.import_module(f"{PACKAGE}.{module}")


def _fit_to_offer(loaded: object) -> type[Game[Any]]:
    """Does all that the console does with a game before it is started."""
    game = getattr(loaded, "GAME", None) if isinstance(loaded, ModuleType) else loaded
    if not (isinstance(game, type) and issubclass(game, Game)):
        raise RulesError("It names no game's class as GAME. If it is not a game, start its name with _.")
    name, title = getattr(game, "name", None), getattr(game, "title", None)
    if not (isinstance(name, str) and _NAME.fullmatch(name) and isinstance(title, str) and title):
        raise RulesError("Give it a title, and a name of up to 40 letters, digits, - and _.")
    if game.name.casefold() in map(str.casefold, catalogue.games()):
        raise RulesError(f"There is a game called {game.name} already. Give it another name.")
    game.setup_model.model_json_schema()
    example = json.loads(json.dumps(dict(game.example())))
    fresh = game(validate(game.setup_model, example, "Its example"))
    replay(fresh, {})
    fresh.players()
    fresh.scene()
    return game
