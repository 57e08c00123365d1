"""Teaches rendered dice of many styles and odd numberings, throws them, and counts what a lesson gains.

Half of the dice have symbols on two faces, and half are thrown on another deck than the lesson's.
"""

import argparse
import re
import sys
from collections import Counter
from pathlib import Path
from random import Random

from vision.dice import FACES
from vision.render import Rig, Toss
from vision.sets import DiceSet, start_lesson
from vision.throws import AskedDie, Reading, match

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.decks import BLUE, RED, WHITE, FilmedDeck

KINDS = ("d6", "d8", "d10", "d12", "d20")


def trial(seed):
    rng, kind = Random(seed), KINDS[seed % len(KINDS)]
    faces = rng.sample(FACES[kind], len(FACES[kind]))
    opposite = dict(zip(faces, reversed(faces), strict=True))
    labels = dict(zip(faces, "&W", strict=False)) if seed % 2 else None
    colour = rng.choice([RED, WHITE, BLUE, (25, 25, 30), (230, 200, 40)])

    def throw(deck, top):
        toss = Toss(kind, opposite[top], colour, style=seed, labels=labels)
        return deck.cover([toss], 0.1, seed=rng.randrange(10**6))[-1].settled

    deck, lesson = FilmedDeck(Rig.sample(seed)), start_lesson(DiceSet(), f"{kind}-every-face")
    deck.audience, tally = lesson.see, Counter(dice=1)
    while not lesson.step.finished:
        if tally["placements"] > 2 * len(faces):
            return Counter({"dice": 1, "lessons given up": 1})
        top = int(re.search(r"so that (\d+)", lesson.step.instruction)[1])
        deck.lift()
        throw(deck, top)
        tally["placements"] += 1
        if lesson.step.wants_number:
            lesson.enter(top)
            tally["numbers entered"] += 1
    deck = FilmedDeck(Rig.sample(seed + 1000 * (seed // 2 % 2)))
    for top in rng.choices(faces, k=20):
        deck.lift(0.04)
        settled = throw(deck, top)
        reading = settled and match(settled, [AskedDie(len(faces))], lesson.dice_set)
        result = reading.dice[0] if isinstance(reading, Reading) else None
        right = result is not None and result.top == top
        tally.update(
            {
                "throws": 1,
                "re-thrown": result is None,
                "sure of the underside, untaught": result is not None and result.die.sure,
                "right": right,
                "right and sure": right and result.sure,
                "misled": result is not None and result.sure and not right,
            }
        )
    return tally + Counter(faces=len(faces))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dice", type=int, default=60)
    parser.add_argument("--seed", type=int, default=40_000)
    options = parser.parse_args()
    total = Counter(misled=0)
    for seed in range(options.seed, options.seed + options.dice):
        total.update(trial(seed))
    for name, count in total.items():
        print(f"{count:6}  {name}")


if __name__ == "__main__":
    main()
