"""The commands that set up, examine and back up a table or a rig."""
