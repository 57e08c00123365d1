"""Draw!, Eamon Honan's showdown rules for classic Call of Cthulhu, with the modifiers of Shooting Cold."""

from rules.games.draw.game import Draw

GAME = Draw
