"""A cowpoke's pool of dice: asked for as ordinary d6s or as typed symbols, and counted alike."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rules.games.asks import Ask, BadAnswerError, Choice, Field, Throw
from rules.games.coffins.setup import CoffinsSetup, Cowpoke
from rules.games.kit import buttons, counted, cupfuls, listed

KINDS = {
    "standard": "Standard",
    "reckless": "Reckless",
    "calculatin": "Calculatin'",
    "defense": "Defense",
    "damage": "Damage",
}
SYMBOLS = {"gun": "Gun", "tombstone": "Tombstone", "star": "Broken Tin Star", "clock": "Clock", "hat": "Hat"}
DAMAGE = {"graze": "Graze", "wound": "Wound", "two wounds": "Two wounds", "coffin": "Coffin"}

# What the publisher's own dice can show, at least once on a face, whatever the stand-ins have.
PRINTED = {
    "standard": ("gun", "tombstone"),
    "reckless": ("gun", "tombstone", "star"),
    "calculatin": ("gun", "tombstone", "clock"),
    "defense": ("hat",),
}


@dataclass(frozen=True, slots=True)
class Rolled:
    symbols: Counter[str]
    why: tuple[str, ...]

    def told(self, *symbols: str) -> str:
        """The first symbol's count, and those of the rest that came up."""
        shown = [symbol for symbol in symbols if symbol == symbols[0] or self.symbols[symbol]]
        tallies = ((self.symbols[symbol], SYMBOLS[symbol]) for symbol in shown)
        return listed([counted(number, word) if number else f"no {word}s" for number, word in tallies])


class Pool:
    """`dice` is how many of each kind. Keys are `prefix` and a kind or, for typed symbols, `typed_as`."""

    def __init__(
        self,
        prefix: str,
        typed_as: str,
        thrower: Cowpoke,
        dice: Mapping[str, int],
        setup: CoffinsSetup,
    ) -> None:
        self._strict = setup.rules_version > 1
        self._dice = {kind: number for kind, number in dice.items() if number}
        self._faces: dict[str, tuple[str, ...]] = {
            kind: getattr(setup.stand_ins, kind) for kind in self._dice
        }
        self.words = listed(
            [counted(n, f"{KINDS[k]} die", f"{KINDS[k]} dice") for k, n in self._dice.items()]
        )
        self._kinds: dict[Ask, str] = {}
        if thrower.dice == "d6":
            for kind, number in self._dice.items():
                throws = cupfuls(f"{prefix}.{kind}", thrower.name, f"{KINDS[kind]} dice", number, 6)
                self._kinds |= dict.fromkeys(throws, kind)
        elif self._dice:
            label = f"Roll {self.words}. What came up?"
            check = self._check_symbols if self._strict and "damage" not in dice else None
            self._kinds[Choice(f"{prefix}.{typed_as}", thrower.name, label, self._fields(), check)] = typed_as
        self.asks = tuple(self._kinds)

    def _fields(self) -> tuple[Field, ...]:
        if "damage" in self._dice:
            dice = range(1, self._dice["damage"] + 1)
            return tuple(buttons(f"die{nth}", f"Die {nth}", DAMAGE, "wound") for nth in dice)
        fields = []
        for symbol, label in SYMBOLS.items():
            if most := self._most(symbol):
                # Starting from the average roll saves taps. The attacker gets the benefit of a half.
                sixths = sum(n * " ".join(self._faces[kind]).count(symbol) for kind, n in self._dice.items())
                usual = min(most, (sixths + (3 if symbol == "gun" else 2)) // 6)
                fields.append(Field(f"{symbol}s", f"{label}s", usual, high=most))
        return tuple(fields)

    def _most(self, *symbols: str) -> int:
        """The most of these symbols, all told, that the pool can show."""
        most = 0
        for kind, number in self._dice.items():
            printed = any(symbol in PRINTED[kind] for symbol in symbols)
            best = max(sum(map(face.count, symbols)) for face in self._faces[kind])
            most += number * (max(best, printed) if self._strict else 2 * printed)
        return most

    def _check_symbols(self, answer: Mapping[str, int]) -> None:
        shown = [symbol for symbol in SYMBOLS if answer.get(f"{symbol}s")]
        typed, most = sum(answer.values()), self._most(*shown)
        if typed > most:
            raise BadAnswerError(
                f"{self.words} can show {counted(most, 'such symbol')} at most, not {typed}. "
                "Count again, or give your dice's faces under Stand-ins."
            )

    def read(self, answers: Sequence[Any]) -> Rolled:
        symbols: Counter[str] = Counter()
        why = []
        for (request, kind), answer in zip(self._kinds.items(), answers, strict=True):
            if isinstance(request, Throw):
                faces = [self._faces[kind][value - 1] for value in answer]
                symbols.update(symbol for face in faces for symbol in face.split(" + "))
                read = ", ".join(f"{value} is {face}" for value, face in zip(answer, faces, strict=True))
                why.append(f"{KINDS[kind]} dice: {read}.")
            elif "damage" in self._dice:
                symbols.update(answer.values())
            else:
                symbols.update({name.removesuffix("s"): number for name, number in answer.items()})
        return Rolled(symbols, tuple(why))


def damage_dice(rating: int, grit: int) -> int:
    if rating == grit:
        return 1
    return 3 if max(rating, grit) >= 2 * min(rating, grit) else 2
