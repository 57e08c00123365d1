"""How a hub gets a login from a table, and finds that table again."""
