"""Attacks in Coffins and Tombstones, by Fearlight Games."""

from rules.games.coffins.gunfight import Gunfight

GAME = Gunfight
