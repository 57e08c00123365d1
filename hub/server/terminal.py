"""The referee's calls, in the terminal."""

from rich.console import Console
from rich.text import Text

from hub.output import printable
from rules.referee.service import Referee
from rules.wire.public import Announcement, News, Rolls

STYLES = {
    "start": "bold underline",
    "first": "bold yellow",
    "dead_heat": "bold yellow",
    "result": "bold",
    "correction": "bold",
    "over": "bold green",
    "stalled": "bold red",
    "disputed": "bold red",
    "ask": "cyan",
    "rethrow": "cyan",
    "doubt": "cyan",
}
EXPLAINED = {"start", "ready", "drawn"}


def _repeats(message: Announcement, last: Announcement) -> bool:
    """A game may retell the race that the referee has just called, and an outcome its last result."""
    if last.kind == "drawn" and last.data["verdict"]:
        return "slammed" in message.data
    return message.kind == "over" and message.text in last.text


def _results(news: Rolls) -> dict[str, str]:
    return {roll.id: roll.outcome.text for roll in news.rolls if roll.outcome}


def print_announcements(referee: Referee) -> None:
    console = Console(highlight=False)
    last: Announcement | None = None

    results = _results(referee.rolls)

    def say(message: News) -> None:
        nonlocal last, results
        if isinstance(message, Rolls):
            told, results = results, _results(message)
            for roll, text in results.items():
                if told.get(roll) != text:
                    console.print(Text(printable(text), "magenta"))
        if not isinstance(message, Announcement) or (last and _repeats(message, last)):
            return
        last = message
        if message.kind == "start":
            console.print()
        console.print(Text(printable(message.text), STYLES.get(message.kind, "")))
        for reason in message.why if message.kind in EXPLAINED else ():
            console.print(Text(printable(f"  {reason}"), "dim"))

    referee.listen(say)
