"""The database: the duel journal, pictures and documents."""
