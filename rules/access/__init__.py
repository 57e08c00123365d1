"""Who is let in: keys, logins and pairing."""
