"""What a data folder's database holds: the duel journal, and typed documents. Open it with `Store`."""
