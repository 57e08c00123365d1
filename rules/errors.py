"""What this package raises for a fault that the user can mend."""


class RulesError(Exception):
    """A file, answer or command cannot be accepted. The message says what to do."""
