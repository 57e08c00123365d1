"""Games from outside: finds and loads them, and checks any game against the contract."""
