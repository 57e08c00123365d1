"""The rules service: games, wire, referee and board."""
