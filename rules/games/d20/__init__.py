"""The d20 duel: house rules for Stuart Robertson's Weird West."""

from rules.games.d20.duel import D20Duel

GAME = D20Duel
