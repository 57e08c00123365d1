"""The `slamcup` program: gathers the commands, and turns the user's faults into one message."""

import importlib
import pkgutil
import sys

import typer

from hub.cli import commands


def build() -> typer.Typer:
    app = typer.Typer(
        help="A referee for tabletop Wild West showdowns. Start with `slamcup demo`.",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for module in pkgutil.iter_modules(commands.__path__):
        app.command(module.name)(importlib.import_module(f"{commands.__name__}.{module.name}").command)
    return app


def _users_faults() -> tuple[type[Exception], ...]:
    """Imported only once something has gone wrong, since that loads whole packages."""
    from firmware_bridge.errors import BridgeError
    from hub.errors import HubError
    from rules.errors import RulesError
    from vision.errors import VisionError

    return BridgeError, HubError, RulesError, VisionError


def main() -> None:
    try:
        build()(prog_name="slamcup")
    except Exception as fault:
        if not isinstance(fault, _users_faults()):
            raise
        print(f"slamcup: {fault}", file=sys.stderr)
        sys.exit(2)
