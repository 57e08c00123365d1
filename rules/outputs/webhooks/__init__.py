"""Posts results from the journal to Discord, or to any server that takes JSON."""
