"""Visitors' names: which are allowed, which are the same, and some for people who give none."""

import hashlib
import unicodedata
from collections.abc import Iterable, Mapping
from random import Random

from rules.errors import RulesError
from rules.games.kit import fold
from rules.wire.hall import Alias, Person

LONGEST_NAME = 24

_WORDS = (
    "Dusty Lucky Sly Lefty Rusty Silent Wild Shady Quick Lanky Salty Crafty Dapper Gritty Honest Lonesome "
    "Mellow Nimble Prairie Restless Silver Stormy Texas Weary",
    "Ace Alice Amos Belle Cass Clem Daisy Eli Gus Hank Ida Jane Jed Kate Luke Mae Nell Otis Pearl Rex Ruby "
    "Sue Wade Zeke",
    "Banks Blaze Bly Colt Crane Dale Flint Frost Gale Graves Hawk Knox Lark Marsh Moss Nash Quill Reed Ridge "
    "Slade Stone Tate Vance Wolfe",
)


def person(typed: str) -> Person:
    name = " ".join(unicodedata.normalize("NFKC", typed).split())
    if len(name) > LONGEST_NAME:
        raise RulesError(f"A name can have at most {LONGEST_NAME} characters. Choose a shorter one.")
    if not name.isprintable() or not any(letter.isalnum() for letter in name):
        raise RulesError("A name needs a letter or a digit, and nothing invisible. Type another.")
    return Person(who=who_is(name), name=name)


def who_is(name: str) -> str:
    return hashlib.sha256(fold(name).encode()).hexdigest()[:16]


def entrants(lines: Iterable[str], aliases: Mapping[str, Alias]) -> tuple[Person, ...]:
    """A name that the organiser has given somebody means that same man."""
    known = lent(aliases)
    people = []
    for number, line in enumerate(lines, 1):
        try:
            people += [person(line)] if line.strip() else []
        except RulesError as fault:
            raise RulesError(f"Line {number}: {fault}") from None
    return tuple(known.get(each.who, each) for each in people)


def lent(aliases: Mapping[str, Alias]) -> dict[str, Person]:
    """Whom each changed name stands for, by the digest of the new name."""
    return {who_is(it.name): Person(who=who, name=it.was) for who, it in aliases.items() if it.name}


def made_up(random: Random) -> str:
    return " ".join(random.choice(words.split()) for words in _WORDS)
