"""What this package raises for a fault that the user can mend."""


class HubError(Exception):
    """A setting, port or program cannot be used. The message says what to do."""
