"""Joins a cup's gestures, its deck's camera and their clocks into slams and reveals.

Nothing here does I/O or reads a clock. Every time is in seconds on the hub's clock.
"""
