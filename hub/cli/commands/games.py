from typing import Annotated

import typer


def command(
    check: Annotated[
        bool, typer.Option("--check", help="Play each game from outside 100 times, against the contract.")
    ] = False,
) -> None:
    """List the games, with your own. Exits 1 if one is broken."""
    from hub.games import outside_games
    from rules.games import catalogue
    from rules.homebrew.contract import check_game
    from rules.homebrew.loader import fault_in_words

    for game in catalogue.built_in().values():
        if game.offered:
            print(f"{game.name:<12} {game.title}")
    broken = False
    for found in outside_games():
        fault = found.fault
        if found.game:
            print(f"{found.game.name:<12} {found.game.title}, from {found.source}")
        if found.game and check:
            try:
                check_game(found.game)
                print(f"{'':<12} It keeps to the contract.")
            except Exception as raised:  # noqa: BLE001  It is a stranger's code.
                fault = fault_in_words(raised)
        if fault:
            broken = True
            print(f"{'BROKEN':<12} {found.source}: {fault}")
    raise typer.Exit(1 if broken else 0)
