"""Speaks to the maker at a terminal."""

import shutil
import textwrap
from collections.abc import Callable
from typing import TypeVar

import typer

Answer = TypeVar("Answer")
_WIDEST = 110


def wrap(text: str, indent: int = 0, first: str | None = None) -> str:
    """`first` stands in the first line's indent."""
    width = max(min(shutil.get_terminal_size().columns, _WIDEST) - indent, 30)
    lines = textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)
    return (" " * indent if first is None else first) + f"\n{'':{indent}}".join(lines)


def say(text: str = "", indent: int = 0) -> None:
    typer.echo(wrap(text, indent))


def ask(question: str, understand: Callable[[str], Answer], default: str = "", hide: bool = False) -> Answer:
    """Asks until `understand` raises no ValueError."""
    while True:
        typed = typer.prompt(question, default, hide_input=hide, show_default=bool(default))
        try:
            return understand(typed)
        except ValueError as fault:
            say(f"Sorry: {fault}.", 2)


def have_done(order: str) -> None:
    typer.prompt(wrap(f"{order} Then press Enter.", 2), "", show_default=False, prompt_suffix=" ")
