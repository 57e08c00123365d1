"""`slamcup table`: the broker, the referees and the pages for real hubs."""
