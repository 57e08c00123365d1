"""Dice as the reader reports them, for tests of what is made of a reading."""

from dataclasses import replace

import numpy as np

from vision.dice import Deck, Die, top_value
from vision.watcher import Observation, Settled

RED, WHITE, BLUE = (45.0, 62.0, 40.0), (90.0, 0.0, 4.0), (32.0, 30.0, -62.0)


def die(kind, face, colour=WHITE, sure=True, **more):
    looks = np.random.default_rng([face, int(kind[1:])]).normal(size=128)
    more.setdefault("embedding", looks / np.linalg.norm(looks))
    return Die(kind, face, top_value(kind, face), 0, 240, 25, sure, colour=colour, **more)


def settled(*dice, since=1.0):
    placed = tuple(replace(each, x=250 + 20 * i) for i, each in enumerate(dice))
    return Settled(placed, Deck("cup", 1, 320, 240, 115), np.zeros((480, 640, 3), np.uint8), since)


def look(at, rest=None, cover="cup"):
    return Observation(at, at, cover, rest)
