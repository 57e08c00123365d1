"""What this package raises for a fault that the user can mend."""


class BridgeError(Exception):
    """A pin, port or recording cannot be used. The message says what to do."""
