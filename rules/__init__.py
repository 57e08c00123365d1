"""The rules service: the games, the referee, and all that is built on them."""
