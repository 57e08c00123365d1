"""Turns announcements into lines and sounds, and sees that one screen speaks them."""
