"""The games that are played beside a duel. The journal tells them apart by name alone."""

ROLL = "roll"
HIDDEN_ROLL = "hidden-roll"
ROLL_GAMES = (ROLL, HIDDEN_ROLL)
