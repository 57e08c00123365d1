"""Clock bounds, who drew first, the table's state and the journal."""
