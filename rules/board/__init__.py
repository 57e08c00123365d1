"""The pages and the announcer."""
