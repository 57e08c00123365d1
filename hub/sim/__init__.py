"""Simulated hardware, and people to play it. Nothing here is known to the code under test."""
