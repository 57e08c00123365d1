"""Dice notation, as people type it and books print it: `2d6+1`, `d%`, `4d6kh3`, `1D10+1D4−2`, `1W10`."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from rules.errors import RulesError
from rules.games.asks import PERCENTILE, Die, percentile

LONGEST_EXPRESSION = 100
MOST_DICE = 100
MOST_SIDES = 1000
LARGEST_NUMBER = 10_000

MINUS_SIGNS = dict.fromkeys(map(ord, "\u2010\u2011\u2012\u2013\u2014\u2212"), "-")
DIE_LETTERS = "dwktдк"  # As English, German, Polish and Czech, Swedish and Russian books print "d".
_TERM = re.compile(
    rf"(?P<sign>[+-])(?:(?P<count>\d*)[{DIE_LETTERS}](?P<sides>\d+|%)(?:k(?P<end>[hl]?)(?P<keep>\d*))?"
    r"|(?P<number>\d+))"
)


class NotationError(RulesError, ValueError):
    """Text is not dice notation, or is past a limit. As a ValueError, it can come from a model's field."""


@dataclass(frozen=True, slots=True)
class DiceTerm:
    """Like dice, of which the highest or lowest `keep` are added or taken away."""

    count: int
    sides: int
    keep: int
    lowest: bool = False
    sign: int = 1

    def __str__(self) -> str:
        kept = f"k{'l' if self.lowest else 'h'}{self.keep}" if self.keep < self.count else ""
        return f"{'+' if self.sign > 0 else '-'}{self.count}d{self.sides}{kept}"


@dataclass(frozen=True, slots=True)
class Expression:
    """Dice and a flat bonus. `str` gives its one tidy spelling: `1d10+1d4-2`."""

    terms: tuple[DiceTerm, ...]
    bonus: int = 0

    def __str__(self) -> str:
        bonus = f"{self.bonus:+}" if self.bonus or not self.terms else ""
        return ("".join(map(str, self.terms)) + bonus).removeprefix("+")

    @property
    def sides(self) -> tuple[int, ...]:
        """Of each die as written, so a d100 is one die."""
        return tuple(term.sides for term in self.terms for _ in range(term.count))

    @property
    def dice(self) -> tuple[Die, ...]:
        """What to throw, in order. A d100 is a tens die and then a units die."""
        return tuple(die for sides in self.sides for die in (PERCENTILE if sides == 100 else (Die(sides),)))

    def total(self, values: Sequence[int]) -> int:
        """From one value for each of `dice`."""
        thrown = iter(values)
        return self.add_up(
            [percentile([next(thrown), next(thrown)]) if n == 100 else next(thrown) for n in self.sides]
        )

    def add_up(self, results: Sequence[int]) -> int:
        """From one result for each of `sides`."""
        total, start = self.bonus, 0
        for term in self.terms:
            ranked = sorted(results[start : start + term.count], reverse=not term.lowest)
            total += term.sign * sum(ranked[: term.keep])
            start += term.count
        return total

    @property
    def maximum(self) -> int:
        return self.bonus + sum(term.keep * (term.sides if term.sign > 0 else -1) for term in self.terms)

    @property
    def minimum(self) -> int:
        return self.bonus + sum(term.keep * (1 if term.sign > 0 else -term.sides) for term in self.terms)


@lru_cache(maxsize=256)
def parse(text: str) -> Expression:
    """A plain number is an expression too, with no dice."""
    if len(text) > LONGEST_EXPRESSION:
        raise NotationError(f"Write the dice in at most {LONGEST_EXPRESSION} characters.")
    tidy = unicodedata.normalize("NFKC", text).translate(MINUS_SIGNS).lower().strip()
    # A space between digits stays, and is refused: "2d6 1" is not 2d61.
    tidy = re.sub(r"(?<![\d\s])\s+|\s+(?![\d\s])", "", tidy).replace("+-", "-")
    signed = tidy if tidy.startswith(("+", "-")) else f"+{tidy}"
    found = list(_TERM.finditer(signed))
    if "".join(term[0] for term in found) != signed:
        raise NotationError(f"Write dice like 1d10+2, d% or 4d6kh3, not {text!r}.")
    terms = tuple(_dice_term(term) for term in found if term["sides"])
    bonus = sum(int(term[0]) for term in found if term["number"])
    if sum(term.count for term in terms) > MOST_DICE:
        raise NotationError(f"Throw at most {MOST_DICE} dice at once.")
    if abs(bonus) > LARGEST_NUMBER:
        raise NotationError(f"Add or take away at most {LARGEST_NUMBER:,}.")
    return Expression(tuple(term for term in terms if term.count), bonus)


def _dice_term(term: re.Match[str]) -> DiceTerm:
    count, sides = int(term["count"] or 1), 100 if term["sides"] == "%" else int(term["sides"])
    if not 2 <= sides <= MOST_SIDES:
        raise NotationError(f"A die has from 2 to {MOST_SIDES:,} sides, not {sides}.")
    keep = count if term["end"] is None else int(term["keep"] or 1)
    if term["end"] is not None and not 1 <= keep <= count:
        raise NotationError(f"Keep from 1 to {count} of {count} dice, not {keep}.")
    return DiceTerm(count, sides, keep, term["end"] == "l", -1 if term["sign"] == "-" else 1)
