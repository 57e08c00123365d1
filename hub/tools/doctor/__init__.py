"""`slamcup doctor`: examines a rig, and says how to mend it."""
