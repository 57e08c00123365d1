"""Builds the maker's kit from its sources, and checks that it should work."""
