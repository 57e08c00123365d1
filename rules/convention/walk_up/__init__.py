"""A table that runs itself, for a queue of strangers."""
