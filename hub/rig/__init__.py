"""A maker's tools for a real rig: setting it up, examining it, and collecting what it sees."""
