"""What this package raises for a fault that the user can mend."""


class VisionError(Exception):
    """A camera, image or set of dice cannot be used. The message says what to do."""
