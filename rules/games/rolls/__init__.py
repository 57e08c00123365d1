"""Single rolls, away from a showdown."""
