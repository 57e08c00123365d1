"""The Keeper's characters, what has happened to them, their guns, and the fights made ready for them."""
