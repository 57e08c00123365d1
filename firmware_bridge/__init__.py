"""Switches in, timed gestures out."""
