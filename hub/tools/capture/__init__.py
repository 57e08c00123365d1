"""`slamcup capture`: labelled throws from a real rig, and the reader's score on them."""
