"""Visitors' names: which are allowed, which are the same, and some for people who give none."""

import hashlib
import unicodedata
from random import Random

from rules.errors import RulesError
from rules.games.kit import fold

LONGEST_NAME = 24

_WORDS = (
    "Dusty Lucky Sly Lefty Rusty Silent Wild Shady Quick Lanky Salty Crafty Dapper Gritty Honest Lonesome "
    "Mellow Nimble Prairie Restless Silver Stormy Texas Weary",
    "Ace Alice Amos Belle Cass Clem Daisy Eli Gus Hank Ida Jane Jed Kate Luke Mae Nell Otis Pearl Rex Ruby "
    "Sue Wade Zeke",
    "Banks Blaze Bly Colt Crane Dale Flint Frost Gale Graves Hawk Knox Lark Marsh Moss Nash Quill Reed Ridge "
    "Slade Stone Tate Vance Wolfe",
)


def tidy(typed: str) -> str:
    """The name as it will be shown, if it is fit to be."""
    name = " ".join(unicodedata.normalize("NFKC", typed).split())
    if len(name) > LONGEST_NAME:
        raise RulesError(f"A name can have at most {LONGEST_NAME} characters. Choose a shorter one.")
    if not name.isprintable() or not any(letter.isalnum() for letter in name):
        raise RulesError("A name needs a letter or a digit, and nothing invisible. Type another.")
    return name


def digest(name: str) -> str:
    """The same for every way of typing one name."""
    return hashlib.sha256(fold(name).encode()).hexdigest()[:16]


def made_up(random: Random) -> str:
    return " ".join(random.choice(words.split()) for words in _WORDS)
