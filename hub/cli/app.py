"""The `slamcup` program: gathers the commands, and turns the user's faults into one message."""

import importlib
import io
import pkgutil
import re
import sys
from typing import Annotated

import typer

from hub.cli import commands


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"slamcup {version('slamcup')}")
        raise typer.Exit


def _options(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """A referee for tabletop Wild West showdowns. Start with `slamcup play`."""


def build() -> typer.Typer:
    app = typer.Typer(
        callback=_options,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for module in pkgutil.iter_modules(commands.__path__):
        command = importlib.import_module(f"{commands.__name__}.{module.name}").command
        # Left to itself, the list of commands cuts each first sentence off at the end of its line.
        app.command(module.name, short_help=re.split(r"(?<=\.)\s", command.__doc__ or "")[0])(command)
    return app


def _users_faults() -> tuple[type[Exception], ...]:
    """Imported only once something has gone wrong, since that loads whole packages."""
    from firmware_bridge.errors import BridgeError
    from hub.errors import HubError
    from rules.errors import RulesError
    from vision.errors import VisionError

    return BridgeError, HubError, RulesError, VisionError


def _print_any_character() -> None:
    """Windows gives a pipe or a file its old code page, which has no minus sign and lacks many names."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")


def _use_a_loop_that_watches_sockets() -> None:
    """paho is driven through `add_reader`, which Windows's default loop lacks."""
    if sys.platform == "win32":
        import asyncio

        asyncio.set_event_loop_policy(asyncio.WindowsSelectorEventLoopPolicy())


def main(limits: object = None) -> None:
    """`limits` reaches the commands through their context: a `ToolLimits`, in place of the usual one."""
    _use_a_loop_that_watches_sockets()
    _print_any_character()
    try:
        build()(prog_name="slamcup", obj=limits)
    except Exception as fault:
        if not isinstance(fault, _users_faults()):
            raise
        print(f"slamcup: {fault}", file=sys.stderr)
        sys.exit(2)
