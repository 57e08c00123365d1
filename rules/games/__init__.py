"""The games, as pure state machines."""
