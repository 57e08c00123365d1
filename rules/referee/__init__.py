"""One table: the live duel, the race, the verdict, throws and hubs."""
