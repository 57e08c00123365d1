"""Solo opposition for Fistful of Lead, by "Wild Bill" Babbage."""

from rules.games.solo.opposition import Opposition

GAME = Opposition
