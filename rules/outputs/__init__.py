"""What leaves the table for other tools."""
