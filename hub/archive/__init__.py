"""The journal from the command line: replay, backup and restore."""
