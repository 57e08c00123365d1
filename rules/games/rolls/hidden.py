"""A roll for the Keeper's eyes alone."""

from rules.games.rolls.game import SingleRoll
from rules.games.rolls.names import HIDDEN_ROLL


class HiddenRoll(SingleRoll):
    name = HIDDEN_ROLL
    title = "A hidden roll"


GAME = HiddenRoll
