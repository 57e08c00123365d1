"""The `slamcup` program: gathers the commands, and turns the user's faults into one message."""

import importlib
import pkgutil
import sys

import typer

from firmware_bridge.errors import BridgeError
from hub.cli import commands
from hub.errors import HubError
from rules.errors import RulesError
from vision.errors import VisionError


def build() -> typer.Typer:
    app = typer.Typer(
        help="A referee for tabletop Wild West showdowns. Start with `slamcup demo`.",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    app.callback()(lambda: None)  # Keeps Typer from folding a lone command into the program.
    for module in pkgutil.iter_modules(commands.__path__):
        app.command(module.name)(importlib.import_module(f"{commands.__name__}.{module.name}").command)
    return app


def main() -> None:
    try:
        build()(prog_name="slamcup")
    except (BridgeError, HubError, RulesError, VisionError) as fault:
        print(f"slamcup: {fault}", file=sys.stderr)
        sys.exit(2)
