"""Makes the reader's models from rendered dice. Run `python -m vision.training --help`."""
