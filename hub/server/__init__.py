"""What `slamcup table` and `slamcup play` start."""
